target_sources(tidepool_server PRIVATE agones.cpp envoy.cpp sidecar.cpp vacancy.cpp)
