tidepool_test(replicated_test
  SOURCES ../../scenario/game.cpp effect_test.cpp event_test.cpp list_test.cpp list_view_test.cpp part_test.cpp
          client_event_test.cpp fixture.cpp hiding_test.cpp leaving_test.cpp throwing_test.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)
