# shellcheck shell=bash
# The commands of ./dev for the engines' packages: the C# package and the Godot add-on.
# shellcheck disable=SC2154  # ./dev and ports.sh set the variables.

# Each folder of it is laid out for client/bindings/*/pack: linux, windows and licences.
readonly portable=$ports/engines/libraries

# conda_program PACKAGE: installs it from conda-forge into .cache, once, and prints its folder.
conda_program() {
  local folder=$root/.cache/${1%%=*}
  if [[ ! -e $folder/.installed ]]; then
    has micromamba || { say "install $1, or micromamba, with which this command installs it" && return 1; }
    say "installing $1"
    micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "$1" >&2
    touch "$folder/.installed"
  fi
  echo "$folder"
}

need_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
  mkdir -p "$root/build/packages"
  if has dotnet && [[ $(dotnet --list-sdks) =~ (^|$'\n')10\. ]]; then return; fi
  DOTNET_ROOT=$(conda_program dotnet-sdk=10)/lib/dotnet
  export DOTNET_ROOT PATH=$DOTNET_ROOT:$PATH
}

# Sets GODOT, unless it names a program already. Only Debian's testing suite has Godot 4, so it runs from a folder of
# its own, with that suite's C library.
need_godot() {
  export GODOT=${GODOT:-$root/.cache/godot/run}
  [[ $GODOT == "$root/.cache/godot/run" ]] || return 0
  "$root/cmake/debian-files" amd64/forky "$root/.cache/godot" godot libgl1-mesa-dri libglx-mesa0 libgl1 libegl1
  cat >"$GODOT" <<'SCRIPT'
#!/bin/sh
here=${0%/*}
lib=$here/usr/lib/x86_64-linux-gnu
LIBGL_DRIVERS_PATH=$lib/dri exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib:$lib/pulseaudio" "$here/usr/bin/godot" "$@"
SCRIPT
  chmod +x "$GODOT"
}

# build_portable SYSTEM LIBRARY OPTIONS...: the C ABI with all that it needs linked in, so that a game can ship it.
build_portable() {
  local folder=$ports/engines/$1
  cmake -B "$folder" "${tidepool_options[@]}" "${capnp_options[@]}" -DTIDEPOOL_BUILD_SERVER=OFF \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" "${@:3}"
  cmake --build "$folder" --target tidepool_c
  install -D -t "$portable/$1" "$folder/$2"
}

build_portable_libraries() {
  build_windows_client_needs
  local prefix=$ports/engines/needs
  library "$prefix" capnproto with_capnp_lite g++
  library "$prefix" libsodium with_autotools --with-pic CFLAGS=-O2
  build_portable linux lib/libtidepool.so -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON \
    -DCMAKE_SHARED_LINKER_FLAGS="-s -static-libstdc++ -static-libgcc"
  build_portable windows bin/tidepool.dll "${for_windows[@]}" -DCMAKE_FIND_ROOT_PATH="$ports/windows/libraries" \
    -DCMAKE_PREFIX_PATH=/ -DCMAKE_SHARED_LINKER_FLAGS="-s -static"
  install -D -m 644 -t "$portable/licences" "$prefix"/licences/*
  install -m 644 "$TIDEPOOL_ENET_SOURCE/LICENSE" "$portable/licences/enet.txt"
}

# check_csharp LIBRARIES OUT
check_csharp() {
  need mono-devel
  need_dotnet
  build release tidepool-server tidepool-ctl tidepool-bindings-server
  "$root/client/bindings/csharp/pack" "$1" "$2"
  "$root/tests/bindings/csharp/check" "$root/build" "$2"
}

# With the library of the ordinary build, which is quick to make and runs only on this machine.
command_csharp() {
  build release tidepool_c
  install -D -t "$root/build/csharp/libraries/linux" "$root/build/lib/libtidepool.so"
  check_csharp "$root/build/csharp/libraries" "$root/build/csharp"
}

command_godot() {
  need xvfb xauth zip unzip clang-tidy-16
  need_godot
  build_portable_libraries
  build release tidepool-server tidepool-client tidepool-ctl tidepool-bindings-server
  "$root/client/bindings/godot/pack" "$portable" "$root/build/packages"
  "$root/tests/bindings/godot/check" "$root/build" "$root/build/packages"
}

package_engines() {
  command_godot
  check_csharp "$portable" "$root/build/packages"
}
