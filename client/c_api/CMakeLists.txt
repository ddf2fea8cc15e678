set(sources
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
if(EMSCRIPTEN)
  # A module for client/bindings/web. In Node that package reads the file for it.
  add_executable(tidepool_c ${sources})
  tidepool_target(tidepool_c)
  set_target_properties(tidepool_c PROPERTIES OUTPUT_NAME tidepool)
  target_link_libraries(tidepool_c PRIVATE tidepool::client)
  target_link_options(tidepool_c PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sSTACK_SIZE=1MB -sEXPORTED_FUNCTIONS=_malloc,_free
    -sEXPORTED_RUNTIME_METHODS=addFunction,HEAPU8)
  return()
endif()

add_library(tidepool_c SHARED ${sources})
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
