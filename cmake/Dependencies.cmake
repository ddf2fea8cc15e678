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
