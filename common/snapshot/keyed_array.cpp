#include "common/snapshot/keyed_array.hpp"

#include "common/snapshot/checksum.hpp"

namespace tidepool::detail {
namespace {

constexpr std::uint32_t kPageBytes = 1100;
/// An array takes no new items while its tombstones are this large, which bounds the size of its snapshots.
constexpr std::size_t kMaxTombstoneBytes = 4096;
constexpr std::size_t kMaxDeltas = 32;
/// Deltas show every tick, so a reader gets them unless they are this much larger than the whole array.
constexpr std::size_t kDeltaAllowanceBytes = 48;
/// A checksum has a fixed size, so an array of fewer items than this gets one only as often as an array of this many.
constexpr int kFewestCheckedItems = 4;

void write_op(BitWriter& out, DeltaOp op) {
  write_pieces(out, 0);
  out.write(static_cast<std::uint64_t>(op), kOpBits);
}

[[gnu::flatten]] void write_plain_entry(BitWriter& writer, std::size_t gap, const BitWriter& changes, Change change) {
  BitRun out(writer);
  out.golomb(gap);
  out.append(changes, change.first_bit, change.bit_count);
}

void begin_tombstone(BitWriter& out, Tick age) {
  out.flag(true);
  out.golomb(static_cast<std::uint64_t>(age), 2);
}

}  // namespace

void KeyedArray::reserve(std::size_t tombstones, std::size_t snapshots) {
  constexpr std::size_t kUsualTombstoneBytes = 16;
  deltas_.reserve(kMaxDeltas, 3 * std::size_t{kPageBytes});
  tombstones_.reserve(tombstones, tombstones * kUsualTombstoneBytes);
  snapshots_.reserve(snapshots, snapshots * kUsualTombstoneBytes * kArraySlots / 2);
}

void KeyedArray::reset(Tick now) {
  latest_ = {.base = now, .key = now};
  moving_ = 0;
  usual_bytes_ = 0;
  unchecked_bytes_ = 0;
  used_ = staged_ = changed_ = added_ = left_ = ended_ = 0;
  slot_keys_.fill(kNoKey);
  deltas_.clear();
  tombstones_.clear();
  snapshots_.clear();
  forgotten_through_ = kNoKey;
}

bool KeyedArray::has_room(std::uint32_t usual_bytes) const {
  return used_ != low_bits(kArraySlots) && usual_bytes_ + usual_bytes <= kPageBytes &&
         tombstones_.byte_count() < kMaxTombstoneBytes;
}

KeyedArray::Slot KeyedArray::add(const KeyedItem& item, Tick now) {
  const auto slot = static_cast<Slot>(std::countr_one(used_));
  used_ |= bit(slot);
  staged_ |= bit(slot);
  added_ |= bit(slot);
  items_[slot] = &item;
  slot_keys_[slot] = now;
  usual_bytes_ += item.layout->usual_bytes;
  return slot;
}

void KeyedArray::leave(Slot slot) {
  staged_ |= bit(slot);
  left_ |= bit(slot);
}

void KeyedArray::end(Slot slot, Cause cause) {
  staged_ |= bit(slot);
  ended_ |= bit(slot);
  causes_[slot] = cause;
}

bool KeyedArray::expired_on_time(std::size_t slot, Tick now) const {
  return (ended_ & ~added_ & bit(slot)) != 0 && causes_[slot] == Cause::expired && items_[slot]->expiry() == now;
}

void KeyedArray::write_delta_entry(std::size_t slot, Tick now, const Catalog& catalog, Scratch& scratch) const {
  BitWriter& out = scratch.block;
  const bool added = (added_ & bit(slot)) != 0;
  const bool ended = (ended_ & bit(slot)) != 0;
  if ((left_ & bit(slot)) != 0) {
    write_op(out, DeltaOp::leave);
    return;
  }
  if (ended) {
    write_op(out, added ? DeltaOp::add_and_end : DeltaOp::end);
    out.golomb(static_cast<std::uint64_t>(causes_[slot]), 1);
  } else if (added) {
    write_op(out, DeltaOp::add);
  }
  if (added) {
    write_item(out, catalog, *items_[slot], now, scratch.before);
  } else if ((changed_ & bit(slot)) != 0) {
    BitRun(out).append(scratch.changes, changes_[slot].first_bit, changes_[slot].bit_count);
  } else {
    write_pieces(out, 0);
  }
}

std::size_t KeyedArray::write_delta_entries(Tick now, const Catalog& catalog, Scratch& scratch,
                                            std::size_t readers) const {
  BitWriter& out = scratch.block;
  scratch.before = {};
  const std::uint64_t with_ops = added_ | left_ | ended_;
  for_each_bit(left_ | ended_, [this](std::size_t slot) { prefetch(items_[slot]->words.data()); });
  std::size_t next = 0;
  for (std::uint64_t rest = staged_; rest != 0; rest &= rest - 1) {
    const auto slot = static_cast<std::size_t>(std::countr_zero(rest));
    const std::size_t first_bit = out.bit_count();
    const Change change = changes_[slot];
    const std::size_t gap = slot - std::exchange(next, slot + 1);
    if ((with_ops & bit(slot)) == 0) [[likely]] {
      write_plain_entry(out, gap, scratch.changes, change);
    } else {
      out.golomb(gap);
      write_delta_entry(slot, now, catalog, scratch);
    }
    const std::size_t pool = (changed_ & bit(slot)) != 0 ? change.pool_number : items_[slot]->id.pool_number();
    scratch.pool_bits[pool] += (out.bit_count() - first_bit) * readers;
  }
  return next;
}

void KeyedArray::vacate(std::size_t slot, Tick now, const Catalog& catalog, BitWriter& out) {
  const KeyedItem& item = *items_[slot];
  const bool ended = (ended_ & bit(slot)) != 0;
  out.clear();
  out.flag(ended);
  if (ended) {
    out.golomb(static_cast<std::uint64_t>(causes_[slot]), 1);
    out.flag(slot_keys_[slot] == item.born);
    PreviousItem none;
    write_item(out, catalog, item, now, none);
  } else {
    write_identity(out, item.id, *item.layout);
  }
  const bool moved = !ended && item.layout->part == Part::shared && !item.layout->archetype->is_actor();
  tombstones_.push_back(
      {now, slot_keys_[slot], out.bit_count(), item.id, item.layout, expired_on_time(slot, now), moved}, out.bytes());
  usual_bytes_ -= item.layout->usual_bytes;
  if (!expired_on_time(slot, now)) slot_keys_[slot] = now;
  used_ &= ~bit(slot);
}

bool KeyedArray::earns_checksum(std::size_t bytes, std::uint64_t slots, const Scratch& scratch) {
  const std::size_t spacing = scratch.checksum_spacing;
  return spacing != 0 && bytes >= spacing * kFewestCheckedItems &&
         bytes >= spacing * static_cast<std::size_t>(std::popcount(slots));
}

void KeyedArray::write_checksum(BitWriter& out, std::size_t next, std::uint64_t slots, Tick now) const {
  for_each_bit(slots, [this](std::size_t slot) { prefetch(items_[slot]->words.data()); });
  Checksum sum(now);
  for_each_bit(slots, [&](std::size_t slot) { sum.add(slot, *items_[slot]); });
  out.golomb(kChecksumSlot - next);
  out.write(sum.value(), Checksum::kBits);
}

void KeyedArray::encode_delta(Tick now, const Catalog& catalog, Scratch& scratch, std::size_t readers) {
  for_each_bit(ended_, [&](std::size_t slot) {
    if (expired_on_time(slot, now)) staged_ &= ~bit(slot);
  });
  // An array made in this tick has no reader with an earlier key.
  if (key() < now && staged_ != 0) {
    BitWriter& out = scratch.block;
    out.clear();
    out.golomb(static_cast<std::uint64_t>(now - key() - 1));
    const std::size_t next = write_delta_entries(now, catalog, scratch, readers);
    unchecked_bytes_ += out.bytes().size();
    if (const std::uint64_t staying = used_ & ~(left_ | ended_); earns_checksum(unchecked_bytes_, staying, scratch)) {
      write_checksum(out, next, staying, now);
      unchecked_bytes_ = 0;
    }
    while (deltas_.size() >= kMaxDeltas || deltas_.byte_count() > 2 * std::size_t{kPageBytes}) deltas_.pop_front();
    deltas_.push_back({key(), now}, out.bytes());
    latest_ = delta(deltas_.size() - 1);
  }
  for_each_bit(left_ | ended_, [&](std::size_t slot) { vacate(slot, now, catalog, scratch.block); });
  staged_ = changed_ = added_ = left_ = ended_ = 0;
}

Tick KeyedArray::forget_before(Tick tick) {
  Tick last_move = 0;
  for (; !tombstones_.empty() && tombstones_.header(0).tick < tick; tombstones_.pop_front()) {
    // The end of a one-shot moves no key, and a reader that had the one-shot has missed nothing.
    const TombstoneHeader& tombstone = tombstones_.header(0);
    forgotten_through_ = std::max(forgotten_through_, tombstone.expired_on_time ? tombstone.placed : tombstone.tick);
    if (tombstone.moved) last_move = tombstone.tick;
  }
  return last_move;
}

KeyedArray::Delta KeyedArray::delta(std::size_t index) const {
  return {deltas_.header(index).base, deltas_.header(index).key, deltas_.bytes(index)};
}

std::size_t KeyedArray::delta_bytes(std::size_t first) const {
  return deltas_.byte_count(first) + 3 * (deltas_.size() - first);
}

std::size_t KeyedArray::first_delta_after(Tick key) const {
  const std::size_t count = deltas_.size();
  std::size_t first = count;
  while (first > 0 && deltas_.header(first - 1).key > key) --first;
  if (first == count || deltas_.header(first).base > key) return count;
  return first + 1 == count || delta_bytes(first) <= usual_bytes_ + kDeltaAllowanceBytes ? first : count;
}

void KeyedArray::write_tombstones(BitWriter& out, Tick key, Tick entered, Tick now, Tick through) const {
  out.flag(key == kNoKey);
  out.golomb(static_cast<std::uint64_t>(now - (key == kNoKey ? entered : key)));
  const bool forgotten = forgotten_through_ > std::max(key, entered);
  out.golomb(forgotten ? static_cast<std::uint64_t>(now - forgotten_through_) : 0);
  for (std::size_t i = 0; i < tombstones_.size() && tombstones_.header(i).tick <= through; ++i) {
    const TombstoneHeader& tombstone = tombstones_.header(i);
    // A new reader must not learn of what was over before it could see.
    const bool is_new = key == kNoKey ? tombstone.tick > entered || tombstone.placed >= entered
                                      : (tombstone.expired_on_time ? tombstone.placed : tombstone.tick) > key;
    if (!is_new) continue;
    begin_tombstone(out, now - tombstone.tick);
    out.append(tombstones_.bytes(i), tombstone.bit_count);
  }
}

ByteView KeyedArray::unsubscribe_block(Tick key, Tick entered, Tick now, Scratch& scratch) const {
  BitWriter& out = scratch.block;
  out.clear();
  write_tombstones(out, key, entered, now, now - 1);
  const auto name = [&](ActorId id, const Layout& layout, Tick placed) {
    if (placed <= key || placed == now) return;
    begin_tombstone(out, 0);
    out.flag(false);
    write_identity(out, id, layout);
  };
  for (std::size_t i = tombstones_.size(); i > 0 && tombstones_.header(i - 1).tick == now; --i) {
    const TombstoneHeader& tombstone = tombstones_.header(i - 1);
    name(tombstone.id, *tombstone.layout, tombstone.placed);
  }
  for_each_bit(used_, [&](std::size_t slot) { name(items_[slot]->id, *items_[slot]->layout, slot_keys_[slot]); });
  out.flag(false);
  return out.bytes();
}

void KeyedArray::write_snapshot_entry(std::size_t slot, Tick key, Tick now, const Catalog& catalog,
                                      Scratch& scratch) const {
  BitWriter& out = scratch.block;
  const auto write = [&](SnapshotOp op) {
    if (key != kNoKey) out.write(static_cast<std::uint64_t>(op), kOpBits);
  };
  if ((used_ & bit(slot)) == 0) {
    write(SnapshotOp::vacant);
    return;
  }
  const KeyedItem& item = *items_[slot];
  if (slot_keys_[slot] > key) {
    write(SnapshotOp::whole);
    out.flag(slot_keys_[slot] == item.born);
    write_item(out, catalog, item, now, scratch.before);
    return;
  }
  write(SnapshotOp::update);
  out.flag(item.motion_key > key);
  if (item.motion_key > key) catalog.space().write_motion(out, item.motion, item.trend, now);
  out.flag(item.fields_key > key);
  if (item.fields_key > key) write_all_fields(out, item);
}

ByteView KeyedArray::snapshot(Tick key, Tick entered, Tick now, const Catalog& catalog, Scratch& scratch) {
  if (key != kNoKey) entered = 0;
  if (snapshots_tick_ != now) snapshots_.clear();
  snapshots_tick_ = now;
  for (std::size_t i = 0; i < snapshots_.size(); ++i) {
    if (snapshots_.header(i).key == key && snapshots_.header(i).entered == entered) return snapshots_.bytes(i);
  }

  BitWriter& out = scratch.block;
  out.clear();
  for_each_bit(used_, [this](std::size_t slot) { preload(items_[slot], sizeof(KeyedItem)); });
  if (key == kNoKey) for_each_bit(used_, [this](std::size_t slot) { prefetch(items_[slot]->words.data()); });
  write_tombstones(out, key, entered, now, now);
  out.flag(false);
  scratch.before = {};
  std::size_t next = 0;
  for (std::size_t slot = 0; slot < kArraySlots; ++slot) {
    const KeyedItem* item = (used_ & bit(slot)) != 0 ? items_[slot] : nullptr;
    const bool is_new = item != nullptr ? std::max({slot_keys_[slot], item->motion_key, item->fields_key}) > key
                                        : key != kNoKey && slot_keys_[slot] > key;
    if (!is_new) continue;
    out.golomb(slot - next);
    next = slot + 1;
    write_snapshot_entry(slot, key, now, catalog, scratch);
  }
  // A reader that is always over its budget gets no deltas, so large snapshots have checksums too. That costs little,
  // since every item has just been read.
  if (key != kNoKey && earns_checksum(out.bytes().size(), 0, scratch)) write_checksum(out, next, used_, now);
  snapshots_.push_back({key, entered}, out.bytes());
  return snapshots_.bytes(snapshots_.size() - 1);
}

}  // namespace tidepool::detail
