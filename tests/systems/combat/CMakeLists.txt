tidepool_test(combat_test
  SOURCES allocation_test.cpp damage_test.cpp fight.cpp file_test.cpp pawn_test.cpp projectile_test.cpp query_test.cpp
          ${PROJECT_SOURCE_DIR}/client/apps/bot.cpp ${PROJECT_SOURCE_DIR}/client/apps/tactics.cpp
          ${PROJECT_SOURCE_DIR}/client/apps/random_input.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)
