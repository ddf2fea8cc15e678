target_sources(tidepool_common PRIVATE capsule.cpp mesh_geometry.cpp movement.cpp solids.cpp triangle.cpp triangle_tree.cpp walker.cpp)
