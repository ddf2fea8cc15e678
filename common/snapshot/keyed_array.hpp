// The server's end of a keyed array: up to 64 items, versioned by a key, which is the tick of their last change.
//
// It encodes two kinds of block, neither of which depends on who reads it:
// - A delta holds one tick's changes, relative to the state before them. It is encoded once and kept for a while.
// - A catch-up snapshot brings a reader from any key to the present with absolute values. It needs no history but
//   a tombstone for each item that has left. A snapshot from no key is the whole array.
#pragma once

#include <array>

#include "common/codec/byte_log.hpp"
#include "common/snapshot/block.hpp"
#include "common/snapshot/item.hpp"

namespace tidepool::detail {

/// An item and the ticks at which its pieces last changed. Any number of arrays may list one.
struct KeyedItem : Item {
  Tick motion_key = 0;
  Tick fields_key = 0;
};

/// Encoding buffers that all of a server's arrays share within a tick.
struct Scratch {
  BitWriter changes{};  ///< Every item's change, encoded once however many arrays list it.
  BitWriter block{};
  PreviousItem before{};               ///< Within `block`.
  std::uint32_t checksum_spacing = 0;  ///< As in `ServerSettings`.
  /// By pool number: the bits of its entries in all deltas so far, each counted once for every reader.
  std::vector<std::uint64_t> pool_bits = std::vector<std::uint64_t>(std::size_t{1} << ActorId::kPoolBits);
};

/// One item's change in `Scratch::changes`: its `Pieces`, and then those pieces.
struct Change {
  std::uint32_t first_bit = 0;
  std::uint16_t bit_count = 0;
  std::uint16_t pool_number = 0;  ///< So that `encode_delta` need not fetch the item to count its bits.
};
static_assert(limits::kMaxFieldBytes * 8 * 2 < 0xffff, "a change's fields and lines must fit `bit_count`");

/// Stage a tick's changes with `add`, `change`, `leave` and `end`, and then call `encode_delta`.
class KeyedArray {
 public:
  using Slot = std::uint8_t;

  struct Delta {
    Tick base = 0;  ///< It applies to a reader whose key is at least this.
    Tick key = 0;
    ByteView bytes{};
  };

  /// Preallocates for all the deltas that it keeps, and for so many tombstones, and snapshots in one tick.
  void reserve(std::size_t tombstones, std::size_t snapshots);
  /// Empties it, keeping its memory.
  void reset(Tick now);

  /// The room is chosen so that the whole array usually fits one datagram.
  [[nodiscard]] bool has_room(std::uint32_t usual_bytes) const;
  /// `item` must stay where it is until the `encode_delta` after it leaves or ends.
  Slot add(const KeyedItem& item, Tick now);
  void change(Slot slot, Change change) {
    staged_ |= bit(slot);
    changed_ |= bit(slot);
    changes_[slot] = change;
  }
  void leave(Slot slot);
  /// Readers get the item's last state, with any change of this tick. An item that ends at its `expiry` costs no bytes,
  /// since readers end it by themselves.
  void end(Slot slot, Cause cause);
  /// Adjusts the count of moving items. While there are any, readers need a packet in each tick to confirm the motion.
  void count_moving(int difference) { moving_ += difference; }

  [[nodiscard]] bool staged() const { return staged_ != 0; }
  /// These prefetch what `change` touches, and what `encode_delta` does.
  void prefetch_for_change(Slot slot) const {
    prefetch(&staged_);
    prefetch(&changes_[slot]);
  }
  void prefetch_for_delta() const {
    deltas_.prefetch_ends();
    tombstones_.prefetch_ends();
  }
  /// Encodes the staged changes as the delta for `now`. The number of `readers` is only for the traffic statistics.
  void encode_delta(Tick now, const Catalog& catalog, Scratch& scratch, std::size_t readers = 1);
  /// Drops the tombstones from before `tick`. Returns the tick of the last of them for which the world, a player or a
  /// list's item moved to another array, or zero.
  Tick forget_before(Tick tick);

  [[nodiscard]] Tick key() const { return latest_.key; }
  [[nodiscard]] bool moving() const { return moving_ > 0; }
  [[nodiscard]] std::size_t moving_count() const { return static_cast<std::size_t>(moving_); }
  [[nodiscard]] bool empty() const { return used_ == 0; }
  [[nodiscard]] bool has_tombstones() const { return !tombstones_.empty(); }
  [[nodiscard]] std::uint32_t usual_bytes() const { return usual_bytes_; }

  /// The deltas that it still has, oldest first. They last until the next `encode_delta`.
  [[nodiscard]] const Delta& latest_delta() const { return latest_; }
  [[nodiscard]] std::size_t delta_count() const { return deltas_.size(); }
  [[nodiscard]] Delta delta(std::size_t index) const;
  /// About what the deltas from `first` on take in a packet.
  [[nodiscard]] std::size_t delta_bytes(std::size_t first) const;
  /// The first of the deltas that bring a reader from `key` to the present. It is `delta_count()` if some are gone, or
  /// if a snapshot would be smaller.
  [[nodiscard]] std::size_t first_delta_after(Tick key) const;

  /// The catch-up snapshot from `key` to `now`. With `kNoKey` it is the whole array, for a reader that subscribed at
  /// `entered`. Readers that ask for the same one in a tick share it. It lasts until the next call.
  ByteView snapshot(Tick key, Tick entered, Tick now, const Catalog& catalog, Scratch& scratch);

  /// The last block for a reader that unsubscribes at `now`: the tombstones since `key`, and the ids of the items that
  /// the reader may have followed into this array. It holds no state of `now`, which that reader may not see.
  ByteView unsubscribe_block(Tick key, Tick entered, Tick now, Scratch& scratch) const;

 private:
  struct DeltaHeader {
    Tick base = 0;
    Tick key = 0;
  };
  struct TombstoneHeader {
    Tick tick = 0;
    Tick placed = 0;
    std::size_t bit_count = 0;
    ActorId id{};
    const Layout* layout = nullptr;
    bool expired_on_time = false;  ///< It is a one-shot that ended on time, which a reader that has it knows already.
    bool moved = false;            ///< It is no actor, and has left without ending.
  };
  struct SnapshotHeader {
    Tick key = 0;
    Tick entered = 0;
  };

  static std::uint64_t bit(std::size_t slot) { return std::uint64_t{1} << slot; }
  [[nodiscard]] bool expired_on_time(std::size_t slot, Tick now) const;
  void write_delta_entry(std::size_t slot, Tick now, const Catalog& catalog, Scratch& scratch) const;
  /// Gives the slot after the last.
  std::size_t write_delta_entries(Tick now, const Catalog& catalog, Scratch& scratch, std::size_t readers) const;
  void vacate(std::size_t slot, Tick now, const Catalog& catalog, BitWriter& out);
  /// Whether so many bytes of blocks are enough to justify a checksum of those slots.
  [[nodiscard]] static bool earns_checksum(std::size_t bytes, std::uint64_t slots, const Scratch& scratch);
  void write_checksum(BitWriter& out, std::size_t next, std::uint64_t slots, Tick now) const;
  void write_tombstones(BitWriter& out, Tick key, Tick entered, Tick now, Tick through) const;
  void write_snapshot_entry(std::size_t slot, Tick key, Tick now, const Catalog& catalog, Scratch& scratch) const;

  // What every change touches comes first.
  Delta latest_;
  int moving_ = 0;
  std::uint32_t usual_bytes_ = 0;
  std::size_t unchecked_bytes_ = 0;  ///< Of the deltas since the last checksum.
  // One bit for each slot. All but the first are about this tick.
  std::uint64_t used_ = 0, staged_ = 0, changed_ = 0, added_ = 0, left_ = 0, ended_ = 0;
  ByteLog<DeltaHeader> deltas_;
  ByteLog<TombstoneHeader> tombstones_;
  std::array<Change, kArraySlots> changes_{};
  std::array<const KeyedItem*, kArraySlots> items_{};
  std::array<Tick, kArraySlots> slot_keys_{};  ///< When each was last filled or vacated.
  std::array<Cause, kArraySlots> causes_{};
  ByteLog<SnapshotHeader> snapshots_;
  Tick snapshots_tick_ = 0;
  Tick forgotten_through_ = kNoKey;
};

}  // namespace tidepool::detail
