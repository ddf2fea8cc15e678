set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${CAPNPC_OUTPUT_DIR})
capnp_generate_cpp(sources headers control.capnp handshake.capnp manifest.capnp recording.capnp token.capnp)

# Generated code is not held to the project's warnings.
add_library(tidepool_proto STATIC ${sources})
target_compile_features(tidepool_proto PUBLIC cxx_std_20)
target_include_directories(tidepool_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${CAPNPC_OUTPUT_DIR}>)
target_link_libraries(tidepool_proto PUBLIC $<BUILD_INTERFACE:CapnProto::capnp>)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(tidepool_proto PRIVATE -include ${PROJECT_SOURCE_DIR}/common/codec/capnp.hpp)
endif()
