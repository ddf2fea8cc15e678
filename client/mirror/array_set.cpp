#include "client/mirror/array_set.hpp"

#include <tuple>
#include <utility>

namespace tidepool::detail {
namespace {

constexpr std::size_t kMaxHeldBytes = 8 << 20;
/// About what it costs to hold anything at all.
constexpr std::size_t kHeldOverhead = 128;

ArrayMirror::Outcome apply(ArrayMirror& array, RecordKind kind, ByteView block, Tick key) {
  return kind == RecordKind::delta ? array.apply_delta(block, key) : array.apply_snapshot(block, key);
}

}  // namespace

std::size_t ArraySet::size() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(arrays_, [](const auto& state) { return state && state->array.key() != kNoKey; }));
}

bool ArraySet::reserve(ByteView bytes) {
  if (held_bytes_ + bytes.size() + kHeldOverhead > kMaxHeldBytes) return false;
  held_bytes_ += bytes.size() + kHeldOverhead;
  return true;
}

void ArraySet::release(ByteView bytes) { held_bytes_ -= bytes.size() + kHeldOverhead; }

bool ArraySet::apply_held(ArrayState& state) {
  for (auto held = state.held.begin(); held != state.held.end();) {
    const auto outcome = apply(state.array, held->second.kind, held->second.bytes, held->first);
    if (outcome == ArrayMirror::Outcome::malformed) return false;
    if (outcome == ArrayMirror::Outcome::early) {
      ++held;
      continue;
    }
    release(held->second.bytes);
    held = state.held.erase(held);
    // A snapshot may have leapt over blocks that are still early.
    if (outcome == ArrayMirror::Outcome::applied) held = state.held.begin();
  }
  return true;
}

ArraySet::Outcome ArraySet::take_block(ArrayState& state, const Record& record, Tick key) {
  switch (apply(state.array, record.kind, record.bytes, key)) {
    case ArrayMirror::Outcome::applied:
      return apply_held(state) ? Outcome::taken : Outcome::malformed;
    case ArrayMirror::Outcome::early:
      if (!reserve(record.bytes)) return Outcome::no_room;
      state.held.emplace(key, Held{record.kind, Bytes(record.bytes.begin(), record.bytes.end())});
      return Outcome::taken;
    case ArrayMirror::Outcome::old:
      return Outcome::taken;
    default:
      return Outcome::malformed;
  }
}

ArraySet::Outcome ArraySet::take_fragment(const Record& record, const PacketHeader& header) {
  const Sequence first = header.sequence - record.index;
  if (const auto known = partials_.find(first);
      known != partials_.end() && known->second.pieces.contains(record.index)) {
    return Outcome::taken;
  }
  if (!reserve(record.bytes)) return Outcome::no_room;
  Partial& partial = partials_[first];
  partial.tick = header.tick;
  partial.pieces[record.index].assign(record.bytes.begin(), record.bytes.end());
  if (partial.pieces.size() < record.count) return Outcome::taken;

  Bytes whole;
  for (const auto& [index, piece] : partial.pieces) {
    whole.insert(whole.end(), piece.begin(), piece.end());
    release(piece);
  }
  partials_.erase(first);
  ByteReader in(whole);
  const std::optional<Record> inner = read_record(in);
  return inner && in.done() && inner->kind < RecordKind::fragment ? take(*inner, header) : Outcome::malformed;
}

ArraySet::Outcome ArraySet::take(const Record& record, const PacketHeader& header) {
  if (record.kind == RecordKind::fragment) return take_fragment(record, header);
  if (record.age >= header.tick) return Outcome::malformed;
  if (record.handle >= arrays_.size()) arrays_.resize(record.handle + 1);
  if (!arrays_[record.handle])
    arrays_[record.handle] = std::make_unique<ArrayState>(ArrayState{{catalog_, observer_}, restored_});
  ArrayState& state = *arrays_[record.handle];
  const ArrayMirror& array = state.array;
  const auto [slots, checks, desynced] = std::tuple(array.slot_count(), array.checks(), array.desynced_since());
  const Outcome outcome = take_record(state, record, header);
  slot_count_ += array.slot_count() - slots;
  checks_ += array.checks() - checks;
  if (array.desynced_since() != desynced) desyncs_.set(record.handle, array.desynced_since());
  return outcome;
}

ArraySet::Outcome ArraySet::take_record(ArrayState& state, const Record& record, const PacketHeader& header) {
  if (header.tick <= state.closed) return Outcome::taken;
  const Tick tick = header.tick - record.age;
  if (record.kind != RecordKind::unsubscribe) return take_block(state, record, tick);

  // The same unsubscribe comes again if its ack was lost.
  const bool repeated = tick <= std::exchange(state.closed, header.tick);
  if (!repeated && state.array.apply_unsubscribe(record.bytes, tick) == ArrayMirror::Outcome::malformed)
    return Outcome::malformed;
  for (const auto& [key, held] : state.held) release(held.bytes);
  state.held.clear();
  return Outcome::taken;
}

void ArraySet::write(KeyframeWriter& keyframe, Tick tick) const {
  BitWriter block;
  for (std::uint32_t handle = 0; handle < arrays_.size(); ++handle) {
    if (!arrays_[handle] || arrays_[handle]->array.key() == kNoKey) continue;
    block.clear();
    arrays_[handle]->array.write_whole(block, tick);
    keyframe.add(handle, block.bytes());
  }
}

void ArraySet::clear() {
  arrays_.clear();
  partials_.clear();
  held_bytes_ = slot_count_ = 0;
  desyncs_ = {};
  restored_ = 0;
}

bool ArraySet::restore(KeyframeReader& keyframe) {
  while (const std::optional<Record> array = keyframe.next_array()) {
    if (take(*array, {.tick = keyframe.tick()}) != Outcome::taken) return false;
  }
  restored_ = keyframe.tick();
  for (const auto& state : arrays_) {
    if (state) state->closed = restored_;
  }
  return keyframe.ok();
}

void ArraySet::trim(Sequence newest, Tick complete) {
  while (!partials_.empty()) {
    const auto& [first, partial] = *partials_.begin();
    if (first > newest - 2 * kPacketWindow && partial.tick > complete) return;
    for (const auto& [index, piece] : partial.pieces) release(piece);
    partials_.erase(partials_.begin());
  }
}

}  // namespace tidepool::detail
