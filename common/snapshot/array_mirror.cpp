#include "common/snapshot/array_mirror.hpp"

#include <utility>

#include "common/snapshot/checksum.hpp"

namespace tidepool::detail {
namespace {

/// A tick that is written as its distance back from `from`.
Tick read_earlier(BitReader& in, Tick from, int order) {
  return from - static_cast<Tick>(in.at_most(in.golomb(order), static_cast<std::uint64_t>(from)));
}

Cause read_cause(BitReader& in) { return static_cast<Cause>(in.at_most(in.golomb(1), 255)); }

}  // namespace

ArrayMirror::Entry* ArrayMirror::read_slot(BitReader& in, std::size_t& next) {
  if (!in.ok() || in.done()) return nullptr;
  const auto slot = static_cast<std::size_t>(in.at_most(next + in.golomb(), kChecksumSlot));
  if (!in.ok()) return nullptr;
  next = slot + 1;
  if (slot == kChecksumSlot) return nullptr;
  if (slot >= entries_.size()) entries_.resize(slot + 1);
  return &entries_[slot];
}

void ArrayMirror::read_checksum(BitReader& in, std::size_t next, Tick key) {
  if (next <= kChecksumSlot) return;
  const std::uint64_t given = in.read(Checksum::kBits);
  if (!in.done()) in.reject();
  if (!in.ok()) return;
  Checksum sum(key);
  for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
    if (entries_[slot].observer_data != nullptr) sum.add(slot, entries_[slot].item);
  }
  ++checks_;
  if (sum.value() != given && desynced_since_ == kNoKey) desynced_since_ = key;
}

void ArrayMirror::count_bits(const BitReader& in, const Item& item) {
  if (in.ok() && item.layout != nullptr) observer_.on_read(*item.layout, in.bits_read() - counted_);
  counted_ = in.bits_read();
}

void ArrayMirror::unlist(Entry& entry, Tick confirmed, Tick tick, bool explained) {
  observer_.on_unlisted(*entry.observer_data, *this, entry.item, confirmed, tick, explained);
  entry.observer_data = nullptr;
}

void ArrayMirror::read_change(BitReader& in, Entry& entry, Pieces pieces, Tick key) {
  Item& item = entry.item;
  if (entry.observer_data == nullptr || ((pieces & (kPosition | kRotation)) != 0 && !item.layout->has_motion)) {
    in.reject();
    return;
  }
  if ((pieces & kPosition) != 0) catalog_.space().read_position_change(in, item.motion.position, item.trend, key);
  if ((pieces & kRotation) != 0) catalog_.space().read_rotation_change(in, item.motion.rotation, key);
  if ((pieces & kFields) != 0) read_fields(in, *item.layout, item.words.data());
  if (in.ok() && pieces != 0) observer_.on_changed(*entry.observer_data, item, key - 1, key, pieces);
}

void ArrayMirror::read_delta_op(BitReader& in, Entry& entry, Tick key) {
  const auto op = static_cast<DeltaOp>(in.read(kOpBits));
  const bool brings_item = op == DeltaOp::add || op == DeltaOp::add_and_end;
  const Cause cause = op == DeltaOp::end || op == DeltaOp::add_and_end ? read_cause(in) : Cause::released;
  if (brings_item && entry.observer_data != nullptr) {
    if (const Tick expiry = entry.item.expiry(); expiry != 0 && expiry < key) unlist(entry, expiry - 1, expiry, true);
  }
  if (brings_item != (entry.observer_data == nullptr) ||
      (brings_item && !read_item(in, catalog_, entry.item, key, before_))) {
    in.reject();
    return;
  }
  const bool spawned = entry.item.born == key;
  switch (op) {
    case DeltaOp::add:
      entry.observer_data = &observer_.on_listed(*this, entry.item, key, spawned);
      break;
    case DeltaOp::leave:
      unlist(entry, key - 1, key, true);
      break;
    case DeltaOp::end:
      read_change(in, entry, read_pieces(in), key);
      if (!in.ok()) return;
      observer_.on_ended(entry.item, key, cause, false);
      unlist(entry, key, key, true);
      break;
    case DeltaOp::add_and_end:
      observer_.on_ended(entry.item, key, cause, spawned);
      break;
  }
}

ArrayMirror::Outcome ArrayMirror::apply_delta(ByteView block, Tick key) {
  if (key <= key_) return Outcome::old;
  BitReader in(block);
  const Tick base = read_earlier(in, key - 1, 0);
  if (!in.ok()) return Outcome::malformed;
  if (key_ == kNoKey || base > key_) return Outcome::early;
  counted_ = in.bits_read();
  before_ = {};
  std::size_t next = 0;
  while (Entry* entry = read_slot(in, next)) {
    if (const Pieces pieces = read_pieces(in); pieces != 0) {
      read_change(in, *entry, pieces, key);
    } else {
      read_delta_op(in, *entry, key);
    }
    count_bits(in, entry->item);
  }
  read_checksum(in, next, key);
  key_ = key;
  return in.ok() ? Outcome::applied : Outcome::malformed;
}

void ArrayMirror::read_tombstone(BitReader& in, Tick key) {
  const Tick tick = read_earlier(in, key, 2);
  const bool ended = in.flag();
  const Cause cause = ended ? read_cause(in) : Cause::released;
  const bool born_here = ended && in.flag();
  if (ended) {
    PreviousItem none;
    read_item(in, catalog_, incoming_, tick, none);
  } else {
    incoming_.layout = read_identity(in, catalog_, incoming_.id);
  }
  count_bits(in, incoming_);
  if (!in.ok() || tick <= key_) return;
  if (ended) {
    observer_.on_ended(incoming_, tick, cause, born_here && incoming_.born >= entered_);
  } else {
    observer_.on_passed(incoming_.id, incoming_.layout->part, tick);
  }
  for (Entry& entry : entries_) {
    if (entry.item.id == incoming_.id && entry.item.layout == incoming_.layout) entry.left_at = tick;
  }
}

/// Gives the key that the reader needs, which for a whole array is none.
Tick ArrayMirror::read_snapshot_header(BitReader& in, Tick key) {
  const bool whole = in.flag();
  const Tick base = read_earlier(in, key, 0);
  const Tick forgotten = read_earlier(in, key, 0);
  if (whole) entered_ = base;
  if (base == kNoKey) in.reject();
  forgotten_ = forgotten != key ? forgotten : kNoKey;
  counted_ = in.bits_read();
  return whole ? kNoKey : base;
}

void ArrayMirror::displace(Entry& entry, Tick key) {
  if (entry.observer_data == nullptr) return;
  // A snapshot says nothing of the end of a one-shot that the reader had.
  if (const Tick expiry = entry.item.expiry(); expiry != 0 && expiry <= key && entry.left_at <= key_) {
    unlist(entry, key_, expiry, true);
    return;
  }
  const bool explained = entry.left_at > key_;
  unlist(entry, key_, explained ? entry.left_at : forgotten_, explained);
}

void ArrayMirror::read_snapshot_entry(BitReader& in, Entry& entry, SnapshotOp op, Tick key) {
  if (op == SnapshotOp::vacant) {
    displace(entry, key);
  } else if (op == SnapshotOp::whole) {
    const bool born_here = in.flag();
    if (!read_item(in, catalog_, incoming_, key, before_)) return;
    const bool same =
        entry.observer_data != nullptr && entry.item.id == incoming_.id && entry.item.layout == incoming_.layout;
    if (!same) displace(entry, key);
    entry.item = incoming_;
    if (same) {
      observer_.on_changed(*entry.observer_data, entry.item, key_, key, kAllPieces);
    } else {
      entry.observer_data = &observer_.on_listed(*this, entry.item, key, born_here && entry.item.born >= entered_);
    }
  } else if (op == SnapshotOp::update && entry.observer_data != nullptr) {
    if (in.flag()) entry.item.motion = catalog_.space().read_motion(in, entry.item.trend, key);
    if (in.flag()) read_all_fields(in, entry.item);
    if (in.ok()) observer_.on_changed(*entry.observer_data, entry.item, key_, key, kAllPieces);
  } else {
    in.reject();
  }
}

ArrayMirror::Outcome ArrayMirror::apply_snapshot(ByteView block, Tick key) {
  if (key <= key_) return Outcome::old;
  BitReader in(block);
  const Tick base = read_snapshot_header(in, key);
  if (!in.ok()) return Outcome::malformed;
  if (base > key_) return Outcome::early;
  const bool whole = base == kNoKey;
  while (in.flag()) read_tombstone(in, key);

  before_ = {};
  std::uint64_t named = 0;
  std::size_t next = 0;
  while (Entry* entry = read_slot(in, next)) {
    named |= std::uint64_t{1} << (next - 1);
    read_snapshot_entry(in, *entry, whole ? SnapshotOp::whole : static_cast<SnapshotOp>(in.read(kOpBits)), key);
    count_bits(in, entry->item);
  }
  if (!in.ok()) return Outcome::malformed;
  for (std::size_t slot = 0; whole && slot < entries_.size(); ++slot) {
    if ((named >> slot & 1) == 0) displace(entries_[slot], key);
  }
  if (whole) desynced_since_ = kNoKey;
  read_checksum(in, next, key);
  key_ = key;
  return in.ok() ? Outcome::applied : Outcome::malformed;
}

ArrayMirror::Outcome ArrayMirror::apply_unsubscribe(ByteView block, Tick tick) {
  BitReader in(block);
  read_snapshot_header(in, tick);
  while (in.flag()) read_tombstone(in, tick);
  if (!in.ok()) return Outcome::malformed;
  for (Entry& entry : entries_) {
    const bool named = entry.left_at > key_;
    if (entry.observer_data != nullptr) unlist(entry, key_, named ? entry.left_at : tick, named || forgotten_ <= key_);
    entry.left_at = 0;
  }
  key_ = desynced_since_ = kNoKey;
  return Outcome::applied;
}

void ArrayMirror::write_whole(BitWriter& out, Tick tick) const {
  out.flag(true);
  out.golomb(static_cast<std::uint64_t>(tick - entered_));
  out.golomb(0);    // Nothing has been forgotten,
  out.flag(false);  // and nothing has gone.
  PreviousItem before;
  std::size_t next = 0;
  for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
    const Entry& entry = entries_[slot];
    if (entry.observer_data == nullptr || (entry.item.expiry() != 0 && entry.item.expiry() <= tick)) continue;
    out.golomb(slot - std::exchange(next, slot + 1));
    out.flag(false);
    write_item(out, catalog_, entry.item, tick, before);
  }
}

}  // namespace tidepool::detail
