target_sources(tidepool_server PRIVATE
  box_tree.cpp
  capsule.cpp
  combat.cpp
  controls.cpp
  level.cpp
  news.cpp
  pawns.cpp
  projectiles.cpp
  queries.cpp
  resolve.cpp
  spatial_index.cpp
  spawn_places.cpp
  strides.cpp
  trails.cpp
  vitals.cpp)
