target_sources(tidepool_server PRIVATE
  agent.cpp
  ai.cpp
  ai_system.cpp
  blackboard.cpp
  faults.cpp
  fighting_leaves.cpp
  install.cpp
  moving_leaves.cpp
  parameter_reader.cpp
  plain_leaves.cpp
  spawner.cpp
  spawner_checks.cpp
  spawner_system.cpp
  spawners.cpp
  steering.cpp
  thought.cpp
  tree_compiler.cpp)
