target_sources(tidepool_client PRIVATE playback.cpp replaying.cpp tape.cpp)
