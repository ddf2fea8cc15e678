tidepool_test(combat_test
  SOURCES allocation_test.cpp damage_test.cpp fight.cpp file_test.cpp pawn_test.cpp projectile_test.cpp query_test.cpp
  LIBRARIES tidepool_bots tidepool_test_support
  LABEL scenario)
