find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(CapnProto REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(ENet REQUIRED IMPORTED_TARGET libenet>=1.3.17)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)

# Standalone asio comes with neither a CMake package nor a pkg-config file.
find_path(TIDEPOOL_ASIO_INCLUDE_DIR asio.hpp REQUIRED)
add_library(tidepool_asio INTERFACE)
target_include_directories(tidepool_asio SYSTEM INTERFACE ${TIDEPOOL_ASIO_INCLUDE_DIR})
target_link_libraries(tidepool_asio INTERFACE Threads::Threads)

find_package(tinyobjloader REQUIRED)

# Nor do Recast and Detour.
find_path(TIDEPOOL_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(TIDEPOOL_RECAST_LIBRARY Recast REQUIRED)
find_library(TIDEPOOL_DETOUR_LIBRARY Detour REQUIRED)
add_library(tidepool_recast INTERFACE)
target_include_directories(tidepool_recast SYSTEM INTERFACE ${TIDEPOOL_RECAST_INCLUDE_DIR})
target_link_libraries(tidepool_recast INTERFACE ${TIDEPOOL_RECAST_LIBRARY} ${TIDEPOOL_DETOUR_LIBRARY})

# Only the window needs these.
set(TIDEPOOL_BUILD_VIEW AUTO CACHE STRING "Build tidepool-view: ON, OFF, or AUTO for when SDL2 and Dear ImGui are found")
set_property(CACHE TIDEPOOL_BUILD_VIEW PROPERTY STRINGS AUTO ON OFF)
if(TIDEPOOL_BUILD_VIEW)
  # Dear ImGui comes first: it is a static library that calls the others.
  pkg_check_modules(TidepoolView QUIET IMPORTED_TARGET imgui=1.86 stb sdl2>=2.0.22)
  if(NOT TidepoolView_FOUND)
    set(view_needs "SDL 2.0.22 or later, Dear ImGui 1.86 and stb (in Debian 12: libsdl2-dev libimgui-dev libstb-dev)")
    if(NOT TIDEPOOL_BUILD_VIEW STREQUAL "AUTO")
      message(FATAL_ERROR "TIDEPOOL_BUILD_VIEW is on, but tidepool-view needs ${view_needs}")
    endif()
    message(STATUS "Skipping tidepool-view, which needs ${view_needs}")
  endif()
endif()
