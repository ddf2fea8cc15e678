tidepool_program(tidepool-bindings-server server.cpp)
set_target_properties(tidepool-bindings-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(tidepool-bindings-server PRIVATE tidepool::server)
target_compile_options(tidepool-bindings-server PRIVATE -O0)

tidepool_test(bindings_test
  SOURCES c_api_test.cpp generate_test.cpp websocket_test.cpp
  LIBRARIES tidepool_test_child tidepool::c tidepool::client tidepool::server tidepool_http
  LABEL bindings)
target_compile_definitions(bindings_test PRIVATE TIDEPOOL_BINDINGS="${CMAKE_CURRENT_SOURCE_DIR}"
  TIDEPOOL_BINDINGS_SERVER="$<TARGET_FILE:tidepool-bindings-server>" TIDEPOOL_GENERATOR="$<TARGET_FILE:tidepool-ctl>")
add_dependencies(bindings_test tidepool-bindings-server tidepool-ctl)

find_package(Python3 REQUIRED)
add_test(NAME Bindings.MatchTheHeader COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/drift_test.py)
set_tests_properties(Bindings.MatchTheHeader PROPERTIES LABELS bindings)
