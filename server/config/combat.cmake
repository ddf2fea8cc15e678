target_sources(tidepool_config PRIVATE combat_section.cpp level_section.cpp)
