target_sources(tidepool_server PRIVATE build.cpp)
