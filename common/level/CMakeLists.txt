target_sources(tidepool_common PRIVATE mesh_geometry.cpp solids.cpp triangle.cpp triangle_tree.cpp)
