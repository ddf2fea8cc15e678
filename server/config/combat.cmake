target_sources(tidepool_config PRIVATE combat_section.cpp level_section.cpp mesh_section.cpp obj_check.cpp obj_file.cpp polygon.cpp)
tidepool_uses(tidepool_config tinyobjloader::tinyobjloader)
