# shellcheck shell=bash
# The commands of ./dev that check what is handed to others: the packages, the dashboard and the image.
# shellcheck disable=SC2154  # root is set by ./dev.

command_package() {
  need git dpkg-dev file g++-mingw-w64-x86-64-posix
  build release
  "$root/tests/package/check" "$root/build"
  "$root/tests/package/check-windows" "$root/build"
}

# Prints its path. Debian's package would start a Prometheus server too, so it is only unpacked.
find_promtool() {
  command -v promtool && return
  local folder=$root/build/prometheus
  if [[ ! -x $folder/usr/bin/promtool ]]; then
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq download prometheus && dpkg-deb --extract prometheus_*.deb . && rm prometheus_*.deb) >&2
  fi
  echo "$folder/usr/bin/promtool"
}

command_dashboard() {
  [[ ${CHROMIUM-} ]] || need chromium
  need_node
  build release tidepool-server tidepool-client tidepool-ctl
  local promtool
  promtool=$(find_promtool)
  "$promtool" check config --syntax-only "$root/docker/prometheus.yml"
  cd "$root/tests/dashboard" || return
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
  PROMTOOL=$promtool TIDEPOOL_BIN=$root/build/bin npm test --silent
}

command_image() {
  need buildah debootstrap
  build release tidepool-client
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" "$root/docker/check" "$root/build/bin"
}
