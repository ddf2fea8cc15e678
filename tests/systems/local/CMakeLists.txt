tidepool_test(local_test
  SOURCES init_arrival_test.cpp init_steps_test.cpp local_pools_test.cpp scene_actors_test.cpp scene_effects_test.cpp
          scene_parts_test.cpp show.cpp warm_test.cpp ../../scenario/game.cpp ../../support/allocations.cpp
  LIBRARIES tidepool_test_support
  LABEL scenario)
