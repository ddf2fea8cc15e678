target_sources(tidepool_config PRIVATE ai_section.cpp)
