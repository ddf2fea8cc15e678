tidepool_library(tidepool_test_support rig.cpp)
target_link_libraries(tidepool_test_support PUBLIC tidepool::server tidepool::client)

if(NOT TIDEPOOL_FUZZ)
  tidepool_library(tidepool_test_child child.cpp)
  target_compile_definitions(tidepool_test_child PUBLIC
    TIDEPOOL_SERVER="$<TARGET_FILE:tidepool-server>"
    TIDEPOOL_CLIENT="$<TARGET_FILE:tidepool-client>")
  add_dependencies(tidepool_test_child tidepool-server tidepool-client)
endif()
