target_sources(tidepool_server PRIVATE
  box_tree.cpp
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
  trails.cpp
  vitals.cpp)
