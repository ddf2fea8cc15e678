target_sources(tidepool_server PRIVATE install.cpp)
