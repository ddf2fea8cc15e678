target_sources(tidepool_server PRIVATE effects.cpp levels.cpp part_system.cpp parts.cpp)

add_subdirectory(ai)
add_subdirectory(combat)
add_subdirectory(init)
add_subdirectory(navigation)
