tidepool_test(match_test
  SOURCES ../../scenario/game.cpp ../../systems/replicated/fixture.cpp match_test.cpp
  LIBRARIES tidepool_test_support
  LABEL levels)
