# The dedicated server, with its play page, its bots and tidepool-ctl. From the root: docker build -f docker/Dockerfile -t tidepool .
# BASE is any image of Debian 12, and WEB_BASE is one that has micromamba, which installs Emscripten.
ARG BASE=debian:bookworm-slim
ARG WEB_BASE=mambaorg/micromamba:debian12-slim

FROM ${WEB_BASE} AS web
USER root
COPY . /source
RUN /source/dev package web

FROM ${BASE} AS build
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      g++ cmake ninja-build pkg-config dpkg-dev file capnproto libcapnp-dev libspdlog-dev \
      libcli11-dev libtomlplusplus-dev nlohmann-json3-dev librecast-dev libtinygltf-dev libsodium-dev \
      libboost1.81-dev libssl-dev prometheus-cpp-dev
COPY . /source
RUN /source/cmake/debian-files source /sources enet
RUN cmake -S /source -B /build -G Ninja -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_UNITY_BUILD=ON \
      -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -DTIDEPOOL_BUILD_TESTS=OFF -DTIDEPOOL_BUILD_VIEW=OFF \
      -DTIDEPOOL_ENET_SOURCE=/sources/enet \
 && cmake --build /build --parallel "$(nproc)" --target tidepool-server tidepool-client tidepool-ctl \
 && cpack --config /build/CPackConfig.cmake -D CPACK_COMPONENTS_ALL=programs -B /packages

FROM ${BASE}
# The package names the libraries that the programs need. It is copied, since a bind mount would need BuildKit.
COPY --from=build /packages/*.deb /packages/
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /packages/*.deb \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /packages \
 && install -d -o 65534 -g 65534 /game /recordings /secrets /bot-secrets /prometheus-secrets
COPY --from=web /source/build/share/tidepool/web /usr/share/tidepool/web
COPY docker/make-secrets /usr/bin/tidepool-make-secrets
# Prometheus runs as this user too, and so can read its copy of the admin token.
USER 65534:65534
WORKDIR /game
ENV TIDEPOOL_LISTEN=[::]:7777 TIDEPOOL_ADMIN=0.0.0.0:7780
EXPOSE 7777/udp 7778/tcp 7780/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["tidepool-ctl", "health"]
ENTRYPOINT ["tidepool-server"]
