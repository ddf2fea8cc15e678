tidepool_library(tidepool_common
  base/checks.cpp
  base/exact_math.cpp
  base/math.cpp
  base/result.cpp
  base/slot_pool.cpp
  base/text.cpp
  base/version.cpp
  base/wording.cpp
  codec/motion.cpp
  codec/motion_codec.cpp
  init/definitions.cpp
  init/gates.cpp
  init/init_states.cpp
  init/machine.cpp
  init/registry.cpp
  net/crypto/admin_token.cpp
  net/crypto/cipher.cpp
  net/crypto/encrypted_transport.cpp
  net/crypto/key_exchange.cpp
  net/crypto/keys.cpp
  net/crypto/secret_text.cpp
  net/crypto/token.cpp
  net/memory/fault_simulator.cpp
  net/memory/faulty_transport.cpp
  net/memory/link_end.cpp
  net/memory/memory_link.cpp
  net/udp/udp.cpp
  net/udp/udp_connection.cpp
  net/udp/udp_transport.cpp
  protocol/client_packet.cpp
  protocol/control.cpp
  protocol/event_record.cpp
  protocol/input_batch.cpp
  protocol/manifest_reader.cpp
  protocol/manifest_writer.cpp
  protocol/parity.cpp
  protocol/state_packet.cpp
  recording/chunk.cpp
  recording/file_sink.cpp
  recording/reader.cpp
  recording/writer.cpp
  schema/binding.cpp
  schema/catalog.cpp
  schema/field_codec.cpp
  schema/field_writes.cpp
  schema/manifest.cpp
  schema/schema.cpp
  schema/validate.cpp
  schema/validate_records.cpp
  schema/validate_steps.cpp
  sim/collision/capsule.cpp
  sim/collision/mesh_geometry.cpp
  sim/collision/solids.cpp
  sim/collision/triangle.cpp
  sim/collision/triangle_tree.cpp
  sim/snapshot.cpp
  sim/pawn_step.cpp
  sim/stepper.cpp
  snapshot/array_mirror.cpp
  snapshot/item.cpp
  snapshot/keyed_array.cpp)
# These include the system's headers, whose macros must not reach other sources in a unity build.
set(system_sources
  net/udp/enet_filter.cpp
  net/udp/reliable_channel.cpp
  platform/socket_address.cpp
  platform/system_posix.cpp
  platform/system_windows.cpp
  platform/udp_socket.cpp)
set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(EMSCRIPTEN)
  # Its own CMSG_NXTHDR warns. The module has no UDP in the end.
  set_source_files_properties(platform/udp_socket.cpp PROPERTIES COMPILE_OPTIONS -Wno-sign-compare)
endif()
target_sources(tidepool_common PRIVATE ${system_sources} $<TARGET_OBJECTS:tidepool_enet_objects>)
tidepool_public_headers(tidepool_common include)
target_link_libraries(tidepool_common PRIVATE tidepool_proto)
target_compile_options(tidepool_common INTERFACE ${tidepool_no_contraction})
tidepool_uses(tidepool_common tidepool_enet tidepool_sodium ${tidepool_system_libraries})
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS TIDEPOOL_VERSION="${PROJECT_VERSION}")
