cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package runs checks that need C as well.
project(tidepool VERSION 0.1.0 LANGUAGES C CXX)

option(TIDEPOOL_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TIDEPOOL_WERROR "Treat compiler warnings as errors" OFF)
option(TIDEPOOL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TIDEPOOL_FUZZ "Build tidepool-fuzz in place of the tests. Needs Clang" OFF)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(client)
# Games link the soak too, and it needs no GoogleTest.
add_subdirectory(tests/soak)

if(TIDEPOOL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
