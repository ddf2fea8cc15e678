target_sources(tidepool_client PRIVATE extensions.cpp)
