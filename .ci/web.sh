# shellcheck shell=bash
# The commands of ./dev for the browser's client. Only these need Emscripten.
# shellcheck disable=SC2154  # ./dev and ports.sh set the variables.

readonly web_package=$root/client/bindings/web play_page=$root/tools/play

need_emscripten() {
  has emcc && return
  local folder
  folder=$(conda_program emscripten=4.0.9)
  export PATH=$PATH:$folder/bin
}

# Leaves the module in the npm package's dist folder.
build_wasm() {
  need g++ cmake ninja-build ccache dpkg-dev autoconf automake libtool make python3
  need_emscripten
  find_enet
  build_capnp_generator
  local prefix=$ports/web/libraries flags='-Oz -flto -fwasm-exceptions -Wno-pass-failed'
  # Above -O1 the link runs Binaryen with options that conda-forge's is too old for. So that is a step of its own.
  local for_web=(-DCMAKE_EXE_LINKER_FLAGS='-O1 -Wl,--strip-all'
    --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
    -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DCMAKE_POSITION_INDEPENDENT_CODE=OFF)
  library "$prefix" capnproto with_capnp_lite "em++ $flags" "${for_web[@]}"
  library "$prefix" libsodium with_autotools --host=wasm32-unknown-emscripten --disable-{ssp,asm,pie} --without-pthreads \
    CC=emcc AR=emar RANLIB=emranlib CFLAGS=-O2 LDFLAGS=-O1
  cmake -B "$ports/web/build" "${tidepool_options[@]}" "${for_web[@]}" "${capnp_options[@]}" -DTIDEPOOL_BUILD_SERVER=OFF \
    -DTIDEPOOL_INSTALL=OFF -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/
  cmake --build "$ports/web/build" --target tidepool_c -- -k 0
  install -D -m 644 "$ports/web/build/bin/tidepool.js" "$web_package/dist/wasm.js"
  "$(em-config BINARYEN_ROOT)/bin/wasm-opt" -Oz "$ports/web/build/bin/tidepool.wasm" -o "$web_package/dist/tidepool.wasm" \
    --enable-{exception-handling,bulk-memory,sign-ext,mutable-globals,nontrapping-float-to-int,multivalue,reference-types}
  install -m 644 "$web_package/src/wasm.d.ts" "$web_package/dist"
  install -D -m 644 -t "$web_package/dist/licences" "$prefix"/licences/*
  install -m 644 "$TIDEPOOL_ENET_SOURCE/LICENSE" "$web_package/dist/licences/enet.txt"
}

# Leaves the npm package in build/packages, and the play page where a server in build/bin finds it.
build_web() {
  need_node
  build_wasm
  mkdir -p "$root/build/packages"
  (cd "$web_package" && npm_install && npm pack --silent --pack-destination "$root/build/packages" >/dev/null)
  (cd "$play_page" && npm_install && npm run --silent build -- "$root/build/share/tidepool/web")
}

command_web() {
  [[ ${CHROMIUM-} ]] || need chromium
  build_web
  build release tidepool-{server,client,ctl,bindings-server,bench,make-trace}
  local nginx
  nginx=$(find_unpacked nginx usr/sbin/nginx)
  cd "$root/tests/web" || return
  npm_install
  NGINX=$nginx TIDEPOOL_BIN=$root/build/bin node --test-reporter=spec "$@" all.test.js
}
