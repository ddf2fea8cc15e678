// The framing of a recording, on which its writer and its reader agree. docs/recordings.md has the layout.
#pragma once

#include <array>
#include <optional>

#include "common/codec/bytes.hpp"
#include "tidepool/recording.hpp"
#include "tidepool/value.hpp"

namespace tidepool::detail {

/// A transfer that treats the file as text changes the first or the last of these bytes, so the corruption is detected.
inline constexpr std::array<std::uint8_t, 8> kRecordingMagic{0x89, 'T', 'P', 'R', 'E', 'C', '\r', '\n'};
inline constexpr std::uint32_t kRecordingVersion = 1;
inline constexpr std::size_t kRecordingLeadBytes = kRecordingMagic.size() + sizeof kRecordingVersion;

constexpr std::uint32_t chunk_code(std::string_view letters) {
  std::uint32_t code = 0;
  for (std::size_t i = 0; i < 4; ++i) code |= static_cast<std::uint32_t>(letters[i]) << 8 * i;
  return code;
}

/// A reader skips chunks of any other kind.
enum class ChunkKind : std::uint32_t {
  head = chunk_code("HEAD"),
  // Each of these five is one control message.
  welcome = chunk_code("WELC"),
  manifest = chunk_code("MANI"),
  level = chunk_code("LEVL"),
  match = chunk_code("MTCH"),
  stop = chunk_code("STOP"),
  play = chunk_code("PLAY"),
  keyframe = chunk_code("KEYF"),
};

struct ChunkHeader {
  static constexpr std::size_t kBytes = 20;

  ChunkKind kind{};
  std::uint32_t size = 0;  ///< Of the payload.
  Time time{};             ///< The time of its last record, from the start of the recording.
  std::uint32_t check = 0;
};

/// A message that arrived, or a poll that raised events though nothing arrived. Records of one poll have the same time.
struct ReplayRecord {
  enum class Kind : std::uint8_t { state, control, nothing };
  static constexpr int kKindBits = 2;

  Time time{};
  Kind kind = Kind::nothing;
  ByteView bytes{};
};

/// Over half a year. A time must fit in a varint together with a record's kind.
inline constexpr Time kLongestRecording{(std::int64_t{1} << 54) - 1};

void append_little_endian(Bytes& out, std::uint64_t value, std::size_t size);
std::uint64_t read_little_endian(ByteView bytes);

void append_chunk(Bytes& out, ChunkKind kind, Time time, ByteView payload);
ChunkHeader read_chunk_header(std::span<const std::uint8_t, ChunkHeader::kBytes> bytes);
/// The chunk's checksum. It detects corruption, not forgery.
std::uint32_t check_of_chunk(const ChunkHeader& header, ByteView payload);

/// The payload of a `head` chunk, which has all of the info that is known at the start.
Bytes write_recording_head(const RecordingInfo& info);
/// Safe on any bytes.
std::optional<RecordingInfo> read_recording_head(ByteView payload);

}  // namespace tidepool::detail
