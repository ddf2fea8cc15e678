tidepool_program(tidepool-dash-server dash_server.cpp)
set_target_properties(tidepool-dash-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(tidepool-dash-server PRIVATE tidepool::server)
target_compile_options(tidepool-dash-server PRIVATE -O0)

tidepool_test(c_api_test
  SOURCES boundary_test.cpp local_test.cpp play_test.cpp
  LIBRARIES tidepool_test_child tidepool::c tidepool::client
  LABEL c_api)
target_compile_definitions(c_api_test PRIVATE TIDEPOOL_DASH_SERVER="$<TARGET_FILE:tidepool-dash-server>")
add_dependencies(c_api_test tidepool-dash-server)

# Python cannot load a library that was built with the sanitizers.
if(NOT TIDEPOOL_SANITIZE)
  find_package(Python3 REQUIRED)
  add_test(NAME CApi.FromPython
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py $<TARGET_FILE:tidepool_c> $<TARGET_FILE:tidepool-server>)
  set_tests_properties(CApi.FromPython PROPERTIES LABELS c_api)
endif()
