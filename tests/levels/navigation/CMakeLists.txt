tidepool_test(navigation_test
  SOURCES allocation_test.cpp loading_test.cpp walking_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
  LIBRARIES tidepool_ai_game
  LABEL levels)
