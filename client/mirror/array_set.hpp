// The arrays in a client's view, by handle, with the blocks that came before they could be applied.
#pragma once

#include <map>
#include <memory>

#include "client/mirror/doubts.hpp"
#include "common/keyed/array_mirror.hpp"
#include "common/wire/state_packet.hpp"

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

  [[nodiscard]] std::size_t size() const;
  /// The slots that all its arrays have memory for, in use or not.
  [[nodiscard]] std::size_t slot_count() const { return slot_count_; }
  [[nodiscard]] std::uint64_t checks() const { return checks_; }
  [[nodiscard]] Doubts& doubts() { return doubts_; }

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
  Doubts doubts_;
};

}  // namespace tidepool::detail
