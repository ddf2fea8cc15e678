target_sources(tidepool_config PRIVATE ai_report.cpp ai_section.cpp navigation_section.cpp spawner_section.cpp tree_section.cpp)
