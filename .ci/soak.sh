# shellcheck shell=bash
# The soak command of ./dev, which sources this file for it.
# shellcheck disable=SC2154  # root is set by ./dev.

# soak_run NAME ARGS...: leaves NAME.json and NAME.xml in build/soak.
soak_run() {
  say "soak $1: tidepool-soak ${*:2}"
  build/bin/tidepool-soak "${@:2}" --json "build/soak/$1.json" --junit "build/soak/$1.xml"
}

command_soak() {
  build release tidepool-soak
  (($# == 0)) || exec "$root/build/bin/tidepool-soak" "$@"
  cd "$root" || return
  mkdir -p build/soak
  local failed=()
  soak_run bare tests/soak/games/bare.toml --sim --seeds 2000 || failed+=(bare)
  soak_run arena --sim --seeds 2000 || failed+=(arena)
  soak_run siege examples/siege/game.toml --sim --seeds 200 || failed+=(siege)
  soak_run long tests/soak/games/bare.toml --sim --seeds 30 --clients 30 --duration 120 || failed+=(long)
  soak_run real tests/soak/games/bare.toml --clients 200 --duration 1200 || failed+=(real)
  command_fuzz 600 || failed+=(fuzz)
  if ((${#failed[@]})); then
    say "failed: ${failed[*]}; the reports are in build/soak"
    return 1
  fi
  say "no violation; the reports are in build/soak"
}
