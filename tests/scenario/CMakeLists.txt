tidepool_test(scenario_test
  SOURCES attachment_test.cpp bounds_test.cpp budget_test.cpp congestion_test.cpp cost_test.cpp field_test.cpp game.cpp
          handshake_test.cpp join_test.cpp lifecycle_test.cpp load_test.cpp loss_test.cpp motion_test.cpp player_test.cpp
          pool_test.cpp private_state_test.cpp redundancy_test.cpp reference_test.cpp slow_path_test.cpp system_test.cpp
          tick_test.cpp view_test.cpp wrap_test.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)
set_target_properties(scenario_test PROPERTIES UNITY_BUILD_BATCH_SIZE 24)
