tidepool_test(tidepool_ai_tests
  SOURCES ai_game.cpp leaf_test.cpp refusal_test.cpp spawner_test.cpp tree_test.cpp wire_test.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)
