// A keyframe holds every array in a client's view, whole, at one tick. A replay can start from one.
#pragma once

#include "common/protocol/event_record.hpp"
#include "common/protocol/state_packet.hpp"
#include "common/recording/chunk.hpp"

namespace tidepool::detail {

class KeyframeWriter {
 public:
  /// `next` is the sequence of the packet after the newest so far.
  KeyframeWriter(Tick tick, Sequence next) {
    append_varint(bytes_, static_cast<std::uint64_t>(tick));
    append_varint(bytes_, static_cast<std::uint64_t>(next));
  }

  /// `block` is a catch-up snapshot of the whole array at the keyframe's tick.
  void add(std::uint32_t handle, ByteView block) {
    append_varint(bytes_, handle);
    append_counted(bytes_, block);
  }
  [[nodiscard]] ByteView bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

/// Safe on any bytes.
class KeyframeReader {
 public:
  explicit KeyframeReader(ByteView bytes)
      : in_(bytes), tick_(static_cast<Tick>(in_.varint())), next_(static_cast<Sequence>(in_.varint())) {
    if (tick_ <= 0 || tick_ > kMaxTick) in_.reject();
  }

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] Sequence next_sequence() const { return next_; }
  /// Returns nothing after the last array, or if the keyframe is malformed.
  std::optional<Record> next_array() {
    if (in_.done()) return {};
    const std::uint64_t handle = in_.varint();
    const ByteView block = in_.counted();
    if (handle >= kMaxHandles) in_.reject();
    if (!in_.ok()) return {};
    return Record{.kind = RecordKind::snapshot, .handle = static_cast<std::uint32_t>(handle), .bytes = block};
  }
  [[nodiscard]] bool ok() const { return in_.ok(); }

 private:
  ByteReader in_;
  Tick tick_;
  Sequence next_;
};

}  // namespace tidepool::detail
