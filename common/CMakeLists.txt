tidepool_library(tidepool_common
  base/math.cpp
  base/result.cpp
  base/text.cpp
  base/version.cpp
  base/wording.cpp
  keyed/array_mirror.cpp
  keyed/item.cpp
  keyed/keyed_array.cpp
  keyed/motion.cpp
  keyed/motion_codec.cpp
  manifest/binding.cpp
  manifest/catalog.cpp
  manifest/field_codec.cpp
  manifest/field_writes.cpp
  manifest/manifest.cpp
  manifest/schema.cpp
  manifest/validate.cpp
  manifest/validate_records.cpp
  pool/slot_pool.cpp
  wire/client_packet.cpp
  wire/control.cpp
  wire/event_record.cpp
  wire/input_batch.cpp
  wire/manifest_reader.cpp
  wire/manifest_writer.cpp
  wire/state_packet.cpp)
tidepool_public_headers(tidepool_common include)
target_link_libraries(tidepool_common PRIVATE tidepool_proto)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS TIDEPOOL_VERSION="${PROJECT_VERSION}")

add_subdirectory(init)
add_subdirectory(level)
add_subdirectory(pawn)
add_subdirectory(recording)
add_subdirectory(transport)
add_subdirectory(seal)
