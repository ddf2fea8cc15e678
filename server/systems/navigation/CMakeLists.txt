target_sources(tidepool_server PRIVATE build.cpp islands.cpp mesh_navigator.cpp tile_builder.cpp tiling.cpp)
target_link_libraries(tidepool_server PRIVATE tidepool_recast)
