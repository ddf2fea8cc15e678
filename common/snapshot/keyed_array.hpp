// The sending end of a keyed array: a bounded page of items, whose key is the tick of its last change.
//
// It yields two kinds of block, neither of which depends on who reads it:
// - A step holds one tick's changes, relative to the state before them. It is encoded once and kept for a while.
// - A patch brings a reader from any key to the present with absolute values, so it needs no history but the list of
//   items that went. A patch from no key is the whole array.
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

/// What the arrays of one server share within a tick.
struct Scratch {
  BitWriter changes{};  ///< Every item's change, encoded once however many arrays list it.
  BitWriter block{};
  Precedent before{};                  ///< Within `block`.
  std::uint32_t checksum_spacing = 0;  ///< As in `ServerSettings`.
  /// By pool number: the bits of its entries in all steps so far, each counted once for every reader.
  std::vector<std::uint64_t> pool_bits = std::vector<std::uint64_t>(std::size_t{1} << ActorId::kPoolBits);
};

/// One item's change in `Scratch::changes`: its `Pieces`, and then those pieces.
struct Change {
  std::uint32_t first_bit = 0;
  std::uint16_t bit_count = 0;
  std::uint16_t pool_number = 0;  ///< So that `seal` need not fetch the item to count its bits.
};
static_assert(limits::kMaxFieldBytes * 8 * 2 < 0xffff, "a change's fields and lines must fit `bit_count`");

class KeyedArray {
 public:
  using Slot = std::uint8_t;

  struct Step {
    Tick base = 0;  ///< It applies to a reader whose key is at least this.
    Tick key = 0;
    ByteView bytes{};
  };

  /// Takes the memory for all the steps that it keeps, for remembering `gone` items, and for `patches` in one tick.
  void reserve(std::size_t gone, std::size_t patches);
  /// Empties it, keeping its memory.
  void reset(Tick now);

  /// The room is chosen so that the whole array usually fits one datagram.
  [[nodiscard]] bool has_room(std::uint32_t usual_bytes) const;
  /// `item` must stay where it is until the `seal` after it leaves or ends.
  Slot add(const KeyedItem& item, Tick now);
  void change(Slot slot, Change change) {
    staged_ |= bit(slot);
    changed_ |= bit(slot);
    changes_[slot] = change;
  }
  void leave(Slot slot);
  /// Readers get the item's last state: any change of this tick goes with the end. An item that ends at its
  /// `expiry` is no news to those who have it.
  void end(Slot slot, Cause cause);
  /// Counts the items whose lines move, which readers cannot follow without news of each tick.
  void count_moving(int difference) { moving_ += difference; }

  [[nodiscard]] bool staged() const { return staged_ != 0; }
  /// What `change` touches; and, once that has come, what `seal` does.
  void prefetch_for_change(Slot slot) const {
    prefetch(&staged_);
    prefetch(&changes_[slot]);
  }
  void prefetch_for_seal() const {
    steps_.prefetch_ends();
    gone_.prefetch_ends();
  }
  /// Turns what was staged into the step for `now`, which so many `readers` are to get.
  void seal(Tick now, const Catalog& catalog, Scratch& scratch, std::size_t readers = 1);
  /// Drops the records of items that went before `tick`.
  void forget_before(Tick tick);

  [[nodiscard]] Tick key() const { return latest_.key; }
  [[nodiscard]] bool moving() const { return moving_ > 0; }
  [[nodiscard]] std::size_t moving_count() const { return static_cast<std::size_t>(moving_); }
  [[nodiscard]] bool empty() const { return used_ == 0; }
  [[nodiscard]] bool remembers() const { return !gone_.empty(); }
  [[nodiscard]] std::uint32_t usual_bytes() const { return usual_bytes_; }

  /// The steps that it still has, oldest first. They last until the next `seal`.
  [[nodiscard]] const Step& latest_step() const { return latest_; }
  [[nodiscard]] std::size_t step_count() const { return steps_.size(); }
  [[nodiscard]] Step step(std::size_t index) const;
  /// About what the steps from `first` on take in a packet.
  [[nodiscard]] std::size_t step_bytes(std::size_t first) const;
  /// The first of the steps that bring a reader from `key` to the present. It is `step_count()` if some are gone, or
  /// if a patch would be smaller.
  [[nodiscard]] std::size_t first_step_after(Tick key) const;

  /// From `key` to `now`. With `kNoKey` it is the whole array, for a reader that has watched since `entered`.
  /// Readers that ask for the same patch in one tick share it. It lasts until the next call.
  ByteView patch(Tick key, Tick entered, Tick now, const Catalog& catalog, Scratch& scratch);

  /// The last block for a reader whose view it leaves at `now`: what went since `key`, and the names of the items that
  /// the reader may have followed into it. It holds no state of `now`, which that reader may not see.
  ByteView farewell(Tick key, Tick entered, Tick now, Scratch& scratch) const;

 private:
  struct StepHeader {
    Tick base = 0;
    Tick key = 0;
  };
  struct GoneHeader {
    Tick tick = 0;
    Tick placed = 0;
    std::size_t bit_count = 0;
    ActorId id{};
    const Layout* layout = nullptr;
    bool foreseen = false;  ///< A reader that has the item knows of its end.
  };
  struct PatchHeader {
    Tick key = 0;
    Tick entered = 0;
  };

  static std::uint64_t bit(std::size_t slot) { return std::uint64_t{1} << slot; }
  [[nodiscard]] bool foreseen(std::size_t slot, Tick now) const;
  void write_step_entry(std::size_t slot, Tick now, const Catalog& catalog, Scratch& scratch) const;
  /// Gives the slot after the last.
  std::size_t write_step_entries(Tick now, const Catalog& catalog, Scratch& scratch, std::size_t readers) const;
  void vacate(std::size_t slot, Tick now, const Catalog& catalog, BitWriter& out);
  /// Whether so many bytes have paid for a checksum of those slots.
  [[nodiscard]] static bool earns_checksum(std::size_t bytes, std::uint64_t slots, const Scratch& scratch);
  void write_checksum(BitWriter& out, std::size_t next, std::uint64_t slots, Tick now) const;
  void write_gone(BitWriter& out, Tick key, Tick entered, Tick now, Tick through) const;
  void write_patch_entry(std::size_t slot, Tick key, Tick now, const Catalog& catalog, Scratch& scratch) const;

  // What every change touches comes first.
  Step latest_;
  int moving_ = 0;
  std::uint32_t usual_bytes_ = 0;
  std::size_t unchecked_bytes_ = 0;  ///< Of the steps since the last checksum.
  // One bit for each slot. All but the first are about this tick.
  std::uint64_t used_ = 0, staged_ = 0, changed_ = 0, added_ = 0, left_ = 0, ended_ = 0;
  ByteLog<StepHeader> steps_;
  ByteLog<GoneHeader> gone_;
  std::array<Change, kArraySlots> changes_{};
  std::array<const KeyedItem*, kArraySlots> items_{};
  std::array<Tick, kArraySlots> slot_keys_{};  ///< When each was last filled or vacated.
  std::array<Cause, kArraySlots> causes_{};
  ByteLog<PatchHeader> patches_;
  Tick patches_tick_ = 0;
  Tick forgotten_through_ = kNoKey;
};

}  // namespace tidepool::detail
