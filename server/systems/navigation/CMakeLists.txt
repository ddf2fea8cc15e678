target_sources(tidepool_server PRIVATE build.cpp islands.cpp mesh_navigator.cpp tile_builder.cpp tiling.cpp)
tidepool_uses(tidepool_server tidepool_recast)
