tidepool_library(tidepool_test_support rig.cpp)
target_link_libraries(tidepool_test_support PUBLIC tidepool::server tidepool::client)
