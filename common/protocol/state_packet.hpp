// The packets that carry state to a client: a header, then records. docs/protocol.md has the layout.
#pragma once

#include <optional>

#include "common/codec/bytes.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

/// Counts one connection's state packets. The wire has its low 16 bits.
using Sequence = std::int64_t;

/// The most packets in flight, and the furthest back that a client accepts one.
inline constexpr Sequence kPacketWindow = 1024;
constexpr std::size_t window_place(Sequence sequence) {
  return static_cast<std::size_t>(sequence & (kPacketWindow - 1));
}
inline constexpr std::size_t kMaxDatagramBytes = 1200;
/// Left free in each datagram for a counter and an authentication tag.
inline constexpr std::size_t kEncryptionBytes = 24;
inline constexpr std::size_t kMaxHeaderBytes = 19;
/// Above the largest block that an array can make.
inline constexpr std::size_t kMaxBlockBytes = 32 << 10;
/// The most arrays in one client's view.
inline constexpr std::uint32_t kMaxHandles = 1 << 18;
/// Above any tick that a server reaches, and low enough that a double holds each, with its fractions.
inline constexpr Tick kMaxTick = Tick{1} << 49;

/// The number nearest to `reference` whose low 16 bits are `low`.
constexpr std::int64_t widen(std::uint16_t low, std::int64_t reference) {
  return reference + static_cast<std::int16_t>(low - static_cast<std::uint16_t>(reference));
}

/// The header of a state packet. The packets of one tick are called a frame.
struct PacketHeader {
  Sequence sequence = 0;
  Tick tick = 0;
  Tick settled = 0;        ///< The client has acknowledged everything through this tick.
  bool first = false;      ///< Of its frame.
  bool last = false;       ///< Of its frame.
  bool behind = false;     ///< Set on the last packet if the frame leaves some changes for later.
  bool full_tick = false;  ///< The client may be too far behind to widen 16 bits.

  bool operator==(const PacketHeader&) const = default;
};

void write_header(ByteWriter& out, const PacketHeader& header);
/// Sets `last` and `behind` in a header that is already written.
void mark_last(std::uint8_t* header, bool behind);
/// `sequence` and `tick` are the newest that the client has had.
std::optional<PacketHeader> read_header(ByteReader& in, Sequence sequence, Tick tick);

enum class RecordKind : std::uint8_t { delta, snapshot, unsubscribe, fragment, event, pong, report };

/// One record of a state packet. It is a block for the array that the client knows by `handle`, a fragment of one, an
/// unreliable event, the answer to a ping, or a report on the client's inputs.
struct Record {
  RecordKind kind = RecordKind::delta;
  std::uint32_t handle = 0;
  Tick age = 0;             ///< A delta or unsubscribe is of the tick this far before the packet's.
  std::uint32_t index = 0;  ///< A fragment is this piece of `count`, in packets that follow one another...
  std::uint32_t count = 0;  ///< ...whose bytes together are one record of another kind.
  ByteView bytes{};
};

/// The most that a record adds to its bytes.
inline constexpr std::size_t kMaxRecordOverhead = 16;

/// The low two bits of a record's first number; the rest is the handle.
namespace record_tag {
inline constexpr std::uint64_t kFreshDelta = 0, kSnapshot = 1, kDated = 2, kFragment = 3;
/// The kinds from `fragment` on have no handle, and count up in its place.
constexpr std::uint64_t of(RecordKind kind) {
  return (static_cast<std::uint64_t>(kind) - static_cast<std::uint64_t>(RecordKind::fragment)) << 2 | kFragment;
}
}  // namespace record_tag

inline void write_record(ByteWriter& out, const Record& record) {
  const std::uint64_t handle = std::uint64_t{record.handle} << 2;
  if (record.kind == RecordKind::delta && record.age == 0) {
    out.varint(handle | record_tag::kFreshDelta);
  } else if (record.kind == RecordKind::snapshot) {
    out.varint(handle | record_tag::kSnapshot);
  } else if (record.kind == RecordKind::fragment) {
    out.varint(record_tag::kFragment);
    out.varint(record.count);
    out.varint(record.index);
  } else if (record.kind > RecordKind::fragment) {
    out.varint(record_tag::of(record.kind));
  } else {
    out.varint(handle | record_tag::kDated);
    out.varint(static_cast<std::uint64_t>(record.age) << 1 | (record.kind == RecordKind::unsubscribe ? 1U : 0U));
  }
  out.counted(record.bytes);
}

std::optional<Record> read_record(ByteReader& in);

}  // namespace tidepool::detail
