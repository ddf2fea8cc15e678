# shellcheck shell=bash
# The ports command of ./dev: builds and tests for other systems, processors and compilers, in build-ports.
# shellcheck disable=SC2154  # root and the lists of packages are set by ./dev.

readonly ports=$root/build-ports sources=$root/.cache/sources
readonly port_options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
readonly tidepool_options=(-S "$root" "${port_options[@]}" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16
  -DTIDEPOOL_WERROR=ON -DTIDEPOOL_BUILD_VIEW=OFF)
readonly for_windows=(--toolchain "$root/cmake/toolchains/mingw.cmake")

# library PREFIX PACKAGE COMMAND...: runs COMMAND in a build folder, once, to install a Debian source package.
library() {
  local prefix=$1 package=$2
  [[ ! -e $prefix/built/$package ]] || return 0
  say "building $package for ${prefix#"$ports/"}"
  "$root/cmake/debian-files" source "$sources" "$package"
  local folder=$prefix-$package
  mkdir -p "$folder" "$prefix/built" "$prefix/licences"
  (cd "$folder" && "${@:3}" "$sources/$package" "$prefix") >"$folder.log" 2>&1 || {
    tail -n 40 "$folder.log" >&2
    return 1
  }
  cp "$sources/$package/debian/copyright" "$prefix/licences/$package.txt"
  rm -rf "$folder" "$folder.log"
  touch "$prefix/built/$package"
}

# Each of these takes OPTIONS... SOURCE PREFIX.
with_cmake() {
  cmake -S "${*: -2:1}" "${port_options[@]}" -DCMAKE_INSTALL_PREFIX="${*: -1}" -DCMAKE_FIND_ROOT_PATH="${*: -1}" \
    -DCMAKE_PREFIX_PATH=/ -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_TESTING=OFF -DBUILD_SHARED_LIBS=OFF \
    "${@:1:$#-2}" && ninja install
}
with_autotools() {
  cp -a "${*: -2:1}/." . && autoreconf --install &&
    ./configure --prefix="${*: -1}" --disable-shared "${@:1:$#-2}" && make -j "$(nproc)" install
}
with_openssl() {
  "$1/Configure" mingw64 --cross-compile-prefix=x86_64-w64-mingw32- --prefix="$2" --libdir=lib -O1 \
    no-{shared,tests,apps,docs,legacy,engine,quic,cms,cmp,ts,module} && make -j "$(nproc)" install_dev
}
# with_capnp_lite COMPILER OPTIONS... SOURCE PREFIX: its lite build leaves out a source that it calls.
with_capnp_lite() {
  local source=${*: -2:1}/src
  with_cmake -DCAPNP_LITE=ON -DWITH_OPENSSL=OFF -DWITH_ZLIB=OFF "${@:2}" &&
    $1 -O2 -fPIC -I "$source" -c "$source/kj/time.c++" -o time.o && ar rs "${*: -1}/lib/libkj.a" time.o
}
with_header() { install -D -t "$3/include" "$2/$1"; }

# Cap'n Proto's generator must be of the same version as its library. Sets capnp_options.
build_capnp_generator() {
  local prefix=$ports/host/libraries
  library "$prefix" capnproto with_cmake -DWITH_OPENSSL=OFF -DWITH_ZLIB=OFF -DCMAKE_BUILD_TYPE=None
  capnp_options=(-DCAPNP_EXECUTABLE="$prefix/bin/capnp" -DCAPNPC_CXX_EXECUTABLE="$prefix/bin/capnpc-c++"
    -DCAPNP_INCLUDE_DIRECTORY="$prefix/include")
}

build_windows_client_needs() {
  need "${build_packages[@]}" g++-mingw-w64-x86-64-posix autoconf automake libtool make perl
  find_enet
  build_capnp_generator
  local prefix=$ports/windows/libraries
  library "$prefix" capnproto with_capnp_lite x86_64-w64-mingw32-g++-posix "${for_windows[@]}"
  library "$prefix" libsodium with_autotools --host=x86_64-w64-mingw32 --disable-ssp CFLAGS=-O2
}

# Leaves the zip in build-ports/windows.
build_windows() {
  build_windows_client_needs
  local prefix=$ports/windows/libraries cross=(with_cmake "${for_windows[@]}")
  library "$prefix" openssl with_openssl
  library "$prefix" fmtlib "${cross[@]}" -DFMT_{TEST,DOC}=OFF
  library "$prefix" spdlog "${cross[@]}" -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF
  library "$prefix" cli11 "${cross[@]}" -DCLI11_BUILD_{TESTS,EXAMPLES,DOCS}=OFF
  library "$prefix" nlohmann-json3 "${cross[@]}" -DJSON_BuildTests=OFF
  library "$prefix" tomlplusplus "${cross[@]}"
  library "$prefix" recastnavigation "${cross[@]}" -DRECASTNAVIGATION_{DEMO,TESTS,EXAMPLES}=OFF
  library "$prefix" prometheus-cpp "${cross[@]}" -DENABLE_{PULL,PUSH,COMPRESSION,TESTING}=OFF \
    -DUSE_THIRDPARTY_LIBRARIES=OFF
  library "$prefix" tinygltf with_header tiny_gltf.h
  ln -sfn /usr/include/boost "$prefix/include/boost"

  local folder=$ports/windows/build extras=$ports/windows/extras
  cmake -B "$folder" "${tidepool_options[@]}" "${for_windows[@]}" "${capnp_options[@]}" \
    -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/ -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
  cmake --build "$folder" -- -k 0
  # The static libraries are of no use without those that they call.
  install -D -m 644 -t "$extras/lib" "$prefix"/lib/lib{capnp,kj,sodium,ssl,crypto,fmt,spdlog,Recast,Detour}.a \
    "$prefix/lib/libprometheus-cpp-core.a"
  install -D -m 644 -t "$extras/share/doc/tidepool/licences" "$prefix"/licences/*
  cpack --config "$folder/CPackConfig.cmake" -B "$ports/windows" -D "CPACK_INSTALLED_DIRECTORIES=$extras;."
}

port_windows() {
  need wine wine64 unzip
  build_windows
  build release tidepool-server tidepool-client tidepool-ctl
  local folder=$ports/windows project
  rm -rf "$folder/unzipped"
  unzip -q "$folder"/tidepool-*.zip -d "$folder/unzipped"
  local installed=("$folder"/unzipped/*)
  for project in examples/{c-client,minimal} tests/ports; do
    cmake -S "$root/$project" -B "$folder/users/${project##*/}" "${port_options[@]}" "${for_windows[@]}" \
      -DCMAKE_FIND_ROOT_PATH="${installed[0]}" -DCMAKE_PREFIX_PATH=/ -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="${installed[0]}/bin"
    cmake --build "$folder/users/${project##*/}"
  done
  export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  wine wineboot --init
  "$root/tests/ports/check-steps" wine "${installed[0]}/bin/tidepool-steps.exe"
  "$root/tests/ports/check-client" "$root/build/bin" wine "${installed[0]}/bin/c-client.exe"
  "$root/tests/ports/check-windows" "$root/build/bin" "${installed[0]}/bin"
}

# cross_linux ARCH TRIPLET PROCESSOR TARGET...: builds against this Debian release's packages for that processor, and
# runs the tests of the decoders and the steps.
cross_linux() {
  local folder=$ports/$1 triplet=$2
  need "${build_packages[@]}" "g++-$triplet" qemu-user
  find_enet
  "$root/cmake/debian-files" "$1" "$folder/root" "${library_packages[@]}" "${test_packages[@]}" libstdc++6
  emulator=("qemu-${3/i686/i386}" -L "$folder/root")
  PKG_CONFIG_SYSROOT_DIR=$folder/root PKG_CONFIG_LIBDIR=$folder/root/usr/lib/${triplet/i686/i386}/pkgconfig \
    cmake -B "$folder/build" "${tidepool_options[@]}" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$3" \
    -DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_CXX_COMPILER="$triplet-g++" -DCMAKE_SYSROOT="$folder/root" \
    -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${emulator[*]}")"
  cmake --build "$folder/build" --target tidepool-steps core_test fuzz_test "${@:4}" -- -k 0
  "$root/tests/ports/check-steps" "${emulator[@]}" "$folder/build/tests/bin/tidepool-steps"
  "${emulator[@]}" "$folder/build/tests/bin/core_test" --gtest_brief=1 --gtest_filter='-*Death*' &
  "${emulator[@]}" "$folder/build/tests/bin/fuzz_test" --gtest_brief=1
  wait $!
}

port_arm64() {
  cross_linux arm64 aarch64-linux-gnu aarch64 tidepool-server c-client
  build release tidepool-server tidepool-ctl
  "${emulator[@]}" "$ports/arm64/build/bin/tidepool-server" --listen 127.0.0.1:0 --admin off --duration 3
  "$root/tests/ports/check-client" "$root/build/bin" "${emulator[@]}" "$ports/arm64/build/examples/bin/c-client"
}

port_i386() { cross_linux i386 i686-linux-gnu i686; }

port_clang() {
  need "${build_packages[@]}" "${test_packages[@]}" clang-19
  find_enet
  cmake -B "$ports/clang" "${tidepool_options[@]}" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
  cmake --build "$ports/clang"
  ctest --test-dir "$ports/clang" --parallel "$(nproc)" --output-on-failure
}

# Debian's C++ libraries are built for libstdc++, so this is the client alone, with a Cap'n Proto of its own.
port_libcxx() {
  need "${build_packages[@]}" clang-19 libc++-19-dev libc++abi-19-dev
  find_enet
  build_capnp_generator
  local folder=$ports/libcxx
  local compiler=(-DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-stdlib=libc++)
  library "$folder/libraries" capnproto with_capnp_lite "clang++-19 -stdlib=libc++" "${compiler[@]}"
  cmake -B "$folder/build" "${tidepool_options[@]}" "${compiler[@]}" "${capnp_options[@]}" -DTIDEPOOL_BUILD_SERVER=OFF \
    -DCMAKE_PREFIX_PATH="$folder/libraries" -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
  cmake --build "$folder/build"
  clang-19 "$root/examples/c-client/main.c" -I "$root/client/include" -L "$folder/build/lib" -ltidepool \
    -Wl,-rpath,"$folder/build/lib" -o "$folder/c-client"
  build release tidepool-server tidepool-ctl
  "$root/tests/ports/check-client" "$root/build/bin" "$folder/c-client"
}

port_hosts() {
  need iproute2
  build release tidepool-server tidepool-client
  as_root "$root/tests/ports/check-hosts" "$root/build/bin"
}

port_debian13() {
  need debootstrap git
  as_root "$root/tests/ports/check-debian13" "$ports/debian13"
}

# Compiles for Windows, arm64 and 32 bits, and links nothing, so it needs no libraries for them. The libraries' headers
# are the same everywhere, but for OpenSSL's configuration, which only the server's HTTP client sees.
port_quick() {
  need g++-mingw-w64-x86-64-posix g++-aarch64-linux-gnu g++-i686-linux-gnu
  build release tidepool-server tidepool-client tidepool-ctl tidepool_c
  "$root/tests/ports/check-syntax" "$root/build"
}

command_ports() {
  local name all=(quick hosts windows arm64 i386 clang libcxx debian13)
  for name in "$@"; do
    [[ " ${all[*]} " == *" $name "* ]] || bad_usage "there is no port \"$name\", expected one of: ${all[*]}"
  done
  (($#)) || set -- "${all[@]}"
  for name in "$@"; do
    say "port: $name"
    "port_$name"
  done
}
