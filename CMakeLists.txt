cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package runs checks that need C as well.
project(tidepool VERSION 0.1.0 DESCRIPTION "An authoritative game server and client SDK with pooled actors" LANGUAGES C CXX)

include(CMakeDependentOption)
cmake_dependent_option(TIDEPOOL_BUILD_SERVER "Build the server too, and not only the client" ON "NOT WIN32" OFF)
cmake_dependent_option(TIDEPOOL_BUILD_APPS "Build the programs" ${PROJECT_IS_TOP_LEVEL} TIDEPOOL_BUILD_SERVER OFF)
cmake_dependent_option(TIDEPOOL_BUILD_TESTS "Build the tests, benchmarks and examples" ON TIDEPOOL_BUILD_APPS OFF)
option(TIDEPOOL_INSTALL "Add the rules for installing and for CPack" ${PROJECT_IS_TOP_LEVEL})
option(TIDEPOOL_WERROR "Treat compiler warnings as errors" OFF)
option(TIDEPOOL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TIDEPOOL_FUZZ "Build tidepool-fuzz in place of the tests. Needs Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Inside another project, only what that one links is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TIDEPOOL_INSTALL AND NOT TIDEPOOL_BUILD_APPS)
  set(on_demand EXCLUDE_FROM_ALL)
else()
  set(on_demand "")
endif()

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(proto ${on_demand})
add_subdirectory(common ${on_demand})
add_subdirectory(client ${on_demand})
if(TIDEPOOL_BUILD_SERVER)
  add_subdirectory(server ${on_demand})
  # Games link the soak too, and it needs no GoogleTest.
  add_subdirectory(tests/soak ${on_demand})
endif()

if(TIDEPOOL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TIDEPOOL_INSTALL AND NOT TIDEPOOL_FUZZ)
  include(cmake/Install.cmake)
endif()
