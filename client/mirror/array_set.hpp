// The arrays in a client's view, by handle, with the blocks that came before they could be applied.
#pragma once

#include <map>
#include <memory>

#include "client/mirror/desync_tracker.hpp"
#include "common/recording/keyframe.hpp"
#include "common/snapshot/array_mirror.hpp"

namespace tidepool::detail {

class ArraySet {
 public:
  enum class Outcome : std::uint8_t {
    taken,
    no_room,  ///< It would have had to be held, and too much is. Its packet must not be acknowledged.
    malformed,
  };

  ArraySet(const Catalog& catalog, ArrayObserver& observer) : catalog_(catalog), observer_(observer) {}

  Outcome take(const Record& record, const PacketHeader& header);
  /// Drops the fragments that can no longer be completed, or need not be.
  void trim(Sequence newest, Tick complete);

  /// Whether its arrays say all that it has: nothing is held, and nothing is doubted.
  [[nodiscard]] bool at_rest() const { return held_bytes_ == 0 && desyncs_.open() == 0; }
  /// It must be at rest, and complete through `tick`.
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
  struct Stay {
    ArrayMirror array;
    /// The tick of the last packet that said this handle left. Anything as old is about an earlier stay.
    Tick closed = 0;
    std::multimap<Tick, Held> held{};  ///< By key.
  };
  struct Partial {
    Tick tick = 0;
    std::map<std::uint32_t, Bytes> pieces{};
  };

  Outcome take_news(Stay& stay, const Record& record, const PacketHeader& header);
  Outcome take_block(Stay& stay, const Record& record, Tick key);
  Outcome take_fragment(const Record& record, const PacketHeader& header);
  bool apply_held(Stay& stay);
  bool reserve(ByteView bytes);
  void release(ByteView bytes);

  const Catalog& catalog_;
  ArrayObserver& observer_;
  std::vector<std::unique_ptr<Stay>> stays_;
  std::map<Sequence, Partial> partials_;  ///< By the sequence of the first fragment.
  std::size_t held_bytes_ = 0;
  std::size_t slot_count_ = 0;
  std::uint64_t checks_ = 0;
  DesyncTracker desyncs_;
  Tick restored_ = 0;  ///< The tick of the keyframe that it started from.
};

}  // namespace tidepool::detail
