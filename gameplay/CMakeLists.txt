# The modules are part of the engine's libraries, so a game links them with no extra step.
target_sources(tidepool_common PRIVATE stock/settings.cpp stock/steps.cpp)
if(NOT TIDEPOOL_BUILD_SERVER)
  return()
endif()

target_sources(tidepool_server PRIVATE
  ai/agent.cpp
  ai/ai.cpp
  ai/ai_system.cpp
  ai/blackboard.cpp
  ai/crowd.cpp
  ai/faults.cpp
  ai/fighting_leaves.cpp
  ai/install.cpp
  ai/moving_leaves.cpp
  ai/parameter_reader.cpp
  ai/path_queue.cpp
  ai/plain_leaves.cpp
  ai/plane.cpp
  ai/route.cpp
  ai/spawn_site.cpp
  ai/spawner.cpp
  ai/spawner_checks.cpp
  ai/spawner_system.cpp
  ai/spawners.cpp
  ai/steering.cpp
  ai/terrain.cpp
  ai/tree_executor.cpp
  ai/tree_compiler.cpp
  combat/combat.cpp
  combat/combat_events.cpp
  combat/pawns.cpp
  combat/projectiles.cpp
  combat/resolve.cpp
  combat/spawn_places.cpp
  combat/health_system.cpp
  effects/effects.cpp
  install.cpp
  navigation/build.cpp
  navigation/islands.cpp
  navigation/mesh_navigator.cpp
  navigation/tile_builder.cpp
  navigation/tiling.cpp
  parts/part_system.cpp
  parts/parts.cpp)
tidepool_uses(tidepool_server tidepool_recast)
