// The keyed arrays that a client is subscribed to, by handle.
#pragma once

#include <map>
#include <memory>

#include "client/mirror/desync_tracker.hpp"
#include "common/recording/keyframe.hpp"
#include "common/snapshot/array_mirror.hpp"

namespace tidepool::detail {

/// Gives each record to its `ArrayMirror`. It reassembles fragments, and holds a block until its base has arrived.
class ArraySet {
 public:
  enum class Outcome : std::uint8_t {
    taken,
    no_room,  ///< It came early, and too much is held already. Its packet must not be acknowledged.
    malformed,
  };

  ArraySet(const Catalog& catalog, ArrayObserver& observer) : catalog_(catalog), observer_(observer) {}

  Outcome take(const Record& record, const PacketHeader& header);
  /// Drops the fragments that can no longer be completed, or need not be.
  void trim(Sequence newest, Tick complete);

  /// Whether no block is held and no array is out of sync, so that a keyframe would be right.
  [[nodiscard]] bool at_rest() const { return held_bytes_ == 0 && desyncs_.open() == 0; }
  /// Writes a keyframe. It must be `at_rest`, and complete through `tick`.
  void write(KeyframeWriter& keyframe, Tick tick) const;
  /// Drops everything, and tells the observer nothing.
  void clear();
  /// After `clear`. From then on, packets that are no newer than the keyframe are ignored. False if it is malformed.
  [[nodiscard]] bool restore(KeyframeReader& keyframe);

  [[nodiscard]] std::size_t size() const;
  /// The slots that all its arrays have memory for, in use or not.
  [[nodiscard]] std::size_t slot_count() const { return slot_count_; }
  [[nodiscard]] std::uint64_t checks() const { return checks_; }
  [[nodiscard]] DesyncTracker& desyncs() { return desyncs_; }

 private:
  struct Held {
    RecordKind kind;
    Bytes bytes;
  };
  struct ArrayState {
    ArrayMirror array;
    /// The tick of the last packet that unsubscribed this handle. Anything as old is about an earlier subscription.
    Tick closed = 0;
    std::multimap<Tick, Held> held{};  ///< By key.
  };
  struct Partial {
    Tick tick = 0;
    std::map<std::uint32_t, Bytes> pieces{};
  };

  Outcome take_record(ArrayState& state, const Record& record, const PacketHeader& header);
  Outcome take_block(ArrayState& state, const Record& record, Tick key);
  Outcome take_fragment(const Record& record, const PacketHeader& header);
  bool apply_held(ArrayState& state);
  bool reserve(ByteView bytes);
  void release(ByteView bytes);

  const Catalog& catalog_;
  ArrayObserver& observer_;
  std::vector<std::unique_ptr<ArrayState>> arrays_;
  std::map<Sequence, Partial> partials_;  ///< By the sequence of the first fragment.
  std::size_t held_bytes_ = 0;
  std::size_t slot_count_ = 0;
  std::uint64_t checks_ = 0;
  DesyncTracker desyncs_;
  Tick restored_ = 0;  ///< The tick of the keyframe that it started from.
};

}  // namespace tidepool::detail
