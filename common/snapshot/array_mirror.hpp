// The receiving end of a keyed array. It applies blocks from any source safely, and tells an observer what they say.
#pragma once

#include <vector>

#include "common/snapshot/block.hpp"
#include "common/snapshot/item.hpp"

namespace tidepool::detail {

class ArrayMirror;

/// Whatever the observer wants to hang on a listed item.
struct Attachment {};

/// One life can be in several arrays, and their news can come in any order. Making one story of it is the observer's
/// job.
class ArrayObserver {
 public:
  virtual ~ArrayObserver() = default;

  /// `array` lists `item` at `tick`. `spawned` says that the reader was watching the array when the life began in it.
  virtual Attachment& on_listed(const ArrayMirror& array, const Item& item, Tick tick, bool spawned) = 0;
  /// Its earlier state is known to have held through `confirmed`.
  virtual void on_changed(Attachment& attachment, const Item& item, Tick confirmed, Tick tick, Pieces pieces) = 0;
  /// What `array` told of the item was right through `confirmed`, and it lists it no more. It is gone by `tick`;
  /// `explained` is false if the reader was too far behind to learn how.
  virtual void on_unlisted(Attachment& attachment, const ArrayMirror& array, const Item& item, Tick confirmed,
                           Tick tick, bool explained) = 0;
  /// The life ended at `tick`, as `item`. The array may never have listed it to this reader.
  virtual void on_ended(const Item& item, Tick tick, Cause cause, bool spawned) = 0;
  /// The life left this array at `tick`. The array may never have listed it to this reader.
  virtual void on_passed(ActorId id, Part part, Tick tick) = 0;
  /// So much of a block was about an item of that layout.
  virtual void on_read(const Layout& /*layout*/, std::size_t /*bits*/) {}
};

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
  /// The key at which a checksum first disagreed with what it holds. `kNoKey` if none has since it came whole.
  [[nodiscard]] Tick doubted_since() const { return doubted_since_; }
  /// The checksums that it has compared.
  [[nodiscard]] std::uint64_t checks() const { return checks_; }
  /// The slots that it has memory for.
  [[nodiscard]] std::size_t slot_count() const { return entries_.size(); }

  Outcome apply_step(ByteView block, Tick key);
  Outcome apply_patch(ByteView block, Tick key);
  /// The array left the view at `tick`: everything is unlisted, and the mirror is as new.
  Outcome apply_farewell(ByteView block, Tick tick);

  /// What it holds, as a patch from no key to `tick`, through which it must be known not to have changed.
  void write_whole(BitWriter& out, Tick tick) const;

 private:
  struct Entry {
    Item item{};
    Attachment* attachment = nullptr;  ///< Null while the slot is vacant.
    Tick went = 0;                     ///< While a patch is applied: when it says that this item went.
  };

  /// Null after the last. `next` is then past `kChecksumSlot` if a checksum follows.
  Entry* read_slot(BitReader& in, std::size_t& next);
  void read_checksum(BitReader& in, std::size_t next, Tick key);
  void read_change(BitReader& in, Entry& entry, Pieces pieces, Tick key);
  void read_step_op(BitReader& in, Entry& entry, Tick key);
  Tick read_patch_header(BitReader& in, Tick key);
  void read_gone(BitReader& in, Tick key);
  void read_patch_entry(BitReader& in, Entry& entry, PatchOp op, Tick key);
  void unlist(Entry& entry, Tick confirmed, Tick tick, bool explained);
  /// Counts the bits since `counted_` for `item`.
  void count_bits(const BitReader& in, const Item& item);
  void displace(Entry& entry, Tick key);

  const Catalog& catalog_;
  ArrayObserver& observer_;
  std::vector<Entry> entries_;
  Item incoming_;
  Precedent before_;  ///< Within one block.
  std::size_t counted_ = 0;
  Tick key_ = kNoKey;
  Tick entered_ = 0;
  Tick doubted_since_ = kNoKey;
  std::uint64_t checks_ = 0;
  Tick forgotten_ = kNoKey;  ///< While a patch is applied: it cannot say what went through this tick.
};

}  // namespace tidepool::detail
