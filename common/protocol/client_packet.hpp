// The packets that a client sends on the state channel: what it has received, and perhaps inputs or an event.
#pragma once

#include <array>

#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {

struct Ack {
  static constexpr std::size_t kMaxRanges = 32;

  struct Range {
    Sequence first;
    Sequence last;
  };

  /// Newest first, with a gap between each two. Those past `count` are not initialised.
  std::array<Range, kMaxRanges> ranges;
  std::size_t count = 0;
  std::optional<std::uint8_t> ping{};  ///< For the server to send back, if it has a packet to send in this tick.
  std::uint8_t rebuilt = 0;            ///< The low bits of how many lost packets parity has rebuilt so far.
  Time delay{};                        ///< How long the client had the newest packet before it sent this.
};

/// The `kind` of a record that holds an unreliable event.
inline constexpr std::uint32_t kEventKind = 255;
/// And of one that holds a `Mismatch`.
inline constexpr std::uint32_t kMismatchKind = 254;

/// A client's report that an array, as it has it, disagrees with its checksum.
struct Mismatch {
  static constexpr double kPerSecond = 4;  ///< The most that a client sends, and that the server heeds.
  static constexpr std::size_t kMaxBytes = 16;

  std::uint32_t handle = 0;
  Tick key = 0;  ///< Of the block that had the checksum.
};

void write_mismatch(ByteWriter& out, const Mismatch& mismatch);
std::optional<Mismatch> read_mismatch(ByteView bytes);

struct InputRecord {
  std::uint32_t kind = 0;    ///< Its place among the manifest's inputs, or one of the two above.
  std::uint16_t number = 0;  ///< Counts the client's inputs of that kind: the newest's.
  ByteView bits{};           ///< A batch of inputs, or the event's record.
};

inline constexpr std::size_t kMaxAckBytes = 8 + 4 * Ack::kMaxRanges;

/// Each range and gap must be under 2^14 long.
void write_client_packet(ByteWriter& out, const Ack& ack, const std::optional<InputRecord>& input);
/// `sequence` is the newest that the server has sent. Gives false if the bytes are not such a packet.
bool read_client_packet(ByteView bytes, Sequence sequence, Ack& ack, std::optional<InputRecord>& input);

}  // namespace tidepool::detail
