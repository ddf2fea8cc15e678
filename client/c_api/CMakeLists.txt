add_library(tidepool_c SHARED
  basics.cpp
  boundary.cpp
  connection.cpp
  declarations.cpp
  events.cpp
  init_states.cpp
  input.cpp
  level.cpp
  local.cpp
  mirror.cpp
  replay.cpp
  schema.cpp
  step.cpp
  system.cpp
  transport.cpp
  values.cpp)
add_library(tidepool::c ALIAS tidepool_c)
tidepool_target(tidepool_c)
# Programs that link it need no C++ compiler.
set_target_properties(tidepool_c PROPERTIES
  OUTPUT_NAME tidepool VERSION ${PROJECT_VERSION} SOVERSION 0 INTERFACE_COMPILE_FEATURES ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(tidepool_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client/include>)
target_compile_options(tidepool_c INTERFACE ${tidepool_no_contraction})
target_compile_definitions(tidepool_c PRIVATE TIDEPOOL_BUILDING_C_API)
target_link_libraries(tidepool_c PRIVATE tidepool::client)
if(WIN32)
  # MinGW would name it libtidepool.dll.
  set_target_properties(tidepool_c PROPERTIES PREFIX "")
elseif(LINUX)
  # Without the map, the standard library's templates would be exported despite hidden visibility.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(tidepool_c PRIVATE LINKER:--version-script=${exports})
  set_property(TARGET tidepool_c PROPERTY LINK_DEPENDS ${exports})
endif()
