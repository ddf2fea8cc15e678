# The fixture, which the navigation tests use too.
tidepool_library(tidepool_ai_game ai_game.cpp)
target_link_libraries(tidepool_ai_game PUBLIC tidepool::server GTest::gmock)
target_compile_options(tidepool_ai_game PRIVATE -O0)

tidepool_test(ai_test
  SOURCES allocation_test.cpp check_test.cpp leaf_test.cpp lifecycle_test.cpp refusal_test.cpp spawner_test.cpp
          tree_test.cpp wire_test.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp
  LIBRARIES tidepool_ai_game tidepool_test_support
  LABEL scenario)
