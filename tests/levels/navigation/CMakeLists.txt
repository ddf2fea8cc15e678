set(ai_game ${PROJECT_SOURCE_DIR}/tests/systems/ai/ai_game.cpp)

tidepool_test(navigation_test
  SOURCES ${ai_game} loading_test.cpp walking_test.cpp
  LIBRARIES tidepool::server
  LABEL levels)

# Alone in its program, because it replaces operator new.
tidepool_test(navigation_allocation_test
  SOURCES ${ai_game} allocation_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
  LIBRARIES tidepool::server
  LABEL levels)
