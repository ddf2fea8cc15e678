tidepool_test(ai_test
  SOURCES ai_game.cpp check_test.cpp leaf_test.cpp life_test.cpp refusal_test.cpp spawner_test.cpp tree_test.cpp wire_test.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)

# Alone in its program, because it replaces operator new.
tidepool_test(ai_allocation_test
  SOURCES ai_game.cpp allocation_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
  LIBRARIES tidepool::server
  LABEL scenario)
