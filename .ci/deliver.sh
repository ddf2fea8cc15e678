# shellcheck shell=bash
# The commands of ./dev that check what is handed to others: the packages, the dashboard and the image.
# shellcheck disable=SC2154  # root is set by ./dev.

command_package() {
  [[ $* =~ ^(debian|windows|engines|web)?$ ]] || bad_usage "package takes debian, windows, engines, web or nothing"
  [[ ${1:-web} != web ]] || build_web
  [[ ${1:-windows} != windows ]] || build_windows
  [[ ${1:-engines} != engines ]] || package_engines
  [[ ${1:-debian} == debian ]] || return 0
  need git
  has docker-compose || need docker-compose
  build release
  "$root/docker/check-compose" "$root/build/bin"
  "$root/tests/package/check" "$root/build"
}

# find_unpacked PACKAGE PATH: prints where that program is. Installing its package would start a server too, so it is
# only unpacked.
find_unpacked() {
  command -v "${2##*/}" && return
  local folder=$root/build/$1
  if [[ ! -x $folder/$2 ]]; then
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq download "$1" && dpkg-deb --extract "$1"_*.deb . && rm "$1"_*.deb) >&2
  fi
  echo "$folder/$2"
}

command_dashboard() {
  [[ ${CHROMIUM-} ]] || need chromium
  need_node
  build release tidepool-server tidepool-client tidepool-ctl
  local promtool nginx
  promtool=$(find_unpacked prometheus usr/bin/promtool)
  nginx=$(find_unpacked nginx usr/sbin/nginx)
  "$promtool" check config --syntax-only "$root/docker/prometheus.yml"
  cd "$root/tests/dashboard" || return
  npm_install
  NGINX=$nginx PROMTOOL=$promtool TIDEPOOL_BIN=$root/build/bin npm test --silent
}

command_image() {
  need buildah debootstrap curl
  need_node
  has micromamba || bad_usage "the image's check needs micromamba"
  build release tidepool-client
  as_root "$root/docker/check" "$root/build/bin"
}
