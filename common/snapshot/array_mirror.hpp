// The client's end of a keyed array. It applies blocks, safely on any bytes, and tells an observer what changed.
#pragma once

#include <vector>

#include "common/snapshot/block.hpp"
#include "common/snapshot/item.hpp"

namespace tidepool::detail {

class ArrayMirror;

/// The base of whatever the observer keeps for a listed item.
struct ObserverData {};

/// Hears of each item that an `ArrayMirror` adds, changes or removes. One entity can be in several arrays, whose
/// updates can come in any order, and the observer must merge them.
class ArrayObserver {
 public:
  virtual ~ArrayObserver() = default;

  /// `array` lists `item` at `tick`. `spawned` says that the reader was watching the array when the entity began in it.
  virtual ObserverData& on_listed(const ArrayMirror& array, const Item& item, Tick tick, bool spawned) = 0;
  /// Its earlier state is known to have held through `confirmed`.
  virtual void on_changed(ObserverData& observer_data, const Item& item, Tick confirmed, Tick tick, Pieces pieces) = 0;
  /// `array` has stopped listing the item, whose last state held through `confirmed`. It is gone by `tick`;
  /// `explained` is false if the reader was too far behind to learn how.
  virtual void on_unlisted(ObserverData& observer_data, const ArrayMirror& array, const Item& item, Tick confirmed,
                           Tick tick, bool explained) = 0;
  /// The entity ended at `tick`, as `item`. The array may never have listed it to this reader.
  virtual void on_ended(const Item& item, Tick tick, Cause cause, bool spawned) = 0;
  /// The entity left this array at `tick`. The array may never have listed it to this reader.
  virtual void on_passed(ActorId id, Part part, Tick tick) = 0;
  /// For statistics: this many bits of a block were about an item of that layout.
  virtual void on_read(const Layout& /*layout*/, std::size_t /*bits*/) {}
};

/// Holds one array's items as of its key, and advances them by deltas and catch-up snapshots.
class ArrayMirror {
 public:
  enum class Outcome : std::uint8_t {
    applied,
    old,    ///< It holds nothing new.
    early,  ///< Its base has not come yet.
    malformed,
  };

  ArrayMirror(const Catalog& catalog, ArrayObserver& observer) : catalog_(catalog), observer_(observer) {}

  /// The tick as of which it holds the array. `kNoKey` until a whole block has come.
  [[nodiscard]] Tick key() const { return key_; }
  /// The key at which a checksum first disagreed with its items. `kNoKey` if none has since it last came whole.
  [[nodiscard]] Tick desynced_since() const { return desynced_since_; }
  /// The checksums that it has compared.
  [[nodiscard]] std::uint64_t checks() const { return checks_; }
  /// The slots that it has memory for.
  [[nodiscard]] std::size_t slot_count() const { return entries_.size(); }

  Outcome apply_delta(ByteView block, Tick key);
  Outcome apply_snapshot(ByteView block, Tick key);
  /// The array left the view at `tick`: everything is unlisted, and the mirror is as new.
  Outcome apply_unsubscribe(ByteView block, Tick tick);

  /// Writes its items as a whole snapshot at `tick`. It must be known not to have changed through that tick.
  void write_whole(BitWriter& out, Tick tick) const;

 private:
  struct Entry {
    Item item{};
    ObserverData* observer_data = nullptr;  ///< Null while the slot is vacant.
    Tick left_at = 0;                       ///< While a snapshot is applied: the tick of this item's tombstone.
  };

  /// Null after the last. `next` is then past `kChecksumSlot` if a checksum follows.
  Entry* read_slot(BitReader& in, std::size_t& next);
  void read_checksum(BitReader& in, std::size_t next, Tick key);
  void read_change(BitReader& in, Entry& entry, Pieces pieces, Tick key);
  void read_delta_op(BitReader& in, Entry& entry, Tick key);
  Tick read_snapshot_header(BitReader& in, Tick key);
  void read_tombstone(BitReader& in, Tick key);
  void read_snapshot_entry(BitReader& in, Entry& entry, SnapshotOp op, Tick key);
  void unlist(Entry& entry, Tick confirmed, Tick tick, bool explained);
  /// Counts the bits since `counted_` for `item`.
  void count_bits(const BitReader& in, const Item& item);
  void displace(Entry& entry, Tick key);

  const Catalog& catalog_;
  ArrayObserver& observer_;
  std::vector<Entry> entries_;
  Item incoming_;
  PreviousItem before_;  ///< Within one block.
  std::size_t counted_ = 0;
  Tick key_ = kNoKey;
  Tick entered_ = 0;
  Tick desynced_since_ = kNoKey;
  std::uint64_t checks_ = 0;
  Tick forgotten_ = kNoKey;  ///< While a snapshot is applied: the server has dropped tombstones through this tick.
};

}  // namespace tidepool::detail
