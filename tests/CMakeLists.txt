find_package(GTest REQUIRED)
include(GoogleTest)

# tidepool_test(NAME SOURCES ... LIBRARIES ... LABEL label): a test program, each of whose tests CTest runs alone.
function(tidepool_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  tidepool_program(${target} ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${target} PRIVATE TIDEPOOL_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
  # Tests spend their time in the libraries, so optimising their own code would only slow the build.
  target_compile_options(${target} PRIVATE -O0)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${arg_LABEL})
endfunction()

add_subdirectory(unit/config)
add_subdirectory(unit/transport)
add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(unit/core)
add_subdirectory(scenario)
add_subdirectory(soak)
add_subdirectory(fuzz)
add_subdirectory(process)
