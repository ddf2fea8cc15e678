target_sources(tidepool_server PRIVATE agones.cpp agones_client.cpp sidecar.cpp idle_timeout.cpp)
