tidepool_program(tidepool-own-server own_server.cpp)
set_target_properties(tidepool-own-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(tidepool-own-server PRIVATE tidepool::server)

tidepool_test(process_test
  SOURCES command_line_test.cpp docs_test.cpp loopback_test.cpp path_test.cpp resume_test.cpp
  LIBRARIES tidepool_test_child tidepool_test_support nlohmann_json::nlohmann_json
  LABEL process)
target_compile_definitions(process_test PRIVATE
  TIDEPOOL_OWN_SERVER="$<TARGET_FILE:tidepool-own-server>"
  TIDEPOOL_DOCS_SERVER="$<TARGET_FILE:tidepool-docs-server>"
  TIDEPOOL_DOCS_CLIENT="$<TARGET_FILE:tidepool-docs-client>"
  TIDEPOOL_ROOT="${PROJECT_SOURCE_DIR}"
  TIDEPOOL_ARENA="${PROJECT_SOURCE_DIR}/examples/arena/game")
add_dependencies(process_test tidepool-own-server tidepool-docs-server tidepool-docs-client)

# The programs' parts that need neither a process nor the wall clock.
tidepool_test(programs_test
  SOURCES arena_test.cpp timing_test.cpp
  LIBRARIES tidepool_arena tidepool_bots
  LABEL unit)
