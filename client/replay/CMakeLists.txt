target_sources(tidepool_client PRIVATE playback.cpp tape.cpp)
