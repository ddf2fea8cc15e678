#include "client/mirror/life_table.hpp"

#include <utility>

#include "client/mirror/placement.hpp"
#include "common/base/slot_pool.hpp"

namespace tidepool::detail {
namespace {

std::uint64_t slot_of(ActorId id) { return id.bits() >> ActorId::kGenerationBits; }

}  // namespace

MirrorLife* LifeTable::first_life(ActorId id) const {
  const auto found = slots_.find(slot_of(id));
  return found != slots_.end() ? found->second : nullptr;
}

MirrorLife* LifeTable::find(ActorId id) const {
  MirrorLife* life = first_life(id);
  while (life != nullptr && life->id != id) life = life->next_life;
  return life;
}

MirrorLife& LifeTable::record_of(ActorId id) {
  if (MirrorLife* known = find(id)) return *known;
  if (spare_.empty()) spare_.push_back(&storage_.emplace_back());
  MirrorLife& life = *spare_.back();
  spare_.pop_back();

  MirrorLife** link = &slots_[slot_of(id)];
  while (*link != nullptr && is_later_generation(id.generation(), (*link)->id.generation())) link = &(*link)->next_life;
  const Archetype& archetype = catalog_.pool(id.pool_number());
  static_cast<LifeFacts&>(life) = {
      .id = id, .archetype = &archetype, .asset = archetype.asset, .table = this, .next_life = *link};
  *link = &life;
  life.motion.clear();
  life.trail.places.clear();
  life.latest.clear();
  for (const Layout& layout : archetype.layouts)
    life.latest.insert(life.latest.end(), layout.initial.begin(), layout.initial.end());
  life.shown = life.latest;
  return life;
}

void LifeTable::reset_words(MirrorLife& life) {
  for (const Layout& layout : life.archetype->layouts) take_words(life, layout, layout.initial);
  for (Ring<FormerWords>& former : life.former) former.clear();
}

void LifeTable::forget(MirrorLife& life) {
  reset_words(life);
  if (life.expiry != 0) expiries_.erase({life.expiry, life.id});
  const auto slot = slots_.find(slot_of(life.id));
  MirrorLife** link = &slot->second;
  while (*link != &life) link = &(*link)->next_life;
  *link = life.next_life;
  if (slot->second == nullptr) slots_.erase(slot);
  life.id = {};
  life.local = {};
  spare_.push_back(&life);
}

void LifeTable::clear() {
  for (MirrorLife& life : storage_) {
    life.sources.clear();
    if (life.id) forget(life);
  }
  lists_.clear();
  touched_.clear();
  delayed_.clear();
  tick_ = complete_ = whole_ = moved_unseen_ = last_match_end_ = told_ = 0;
  horizon_ = first_horizon();
  render_time_ = 0;
}

void LifeTable::touch(MirrorLife& life) {
  if (!std::exchange(life.touched, true)) touched_.push_back(&life);
}

Tick LifeTable::confirmed_tick(const MirrorLife& life) const {
  Tick tick = life.state_tick(Part::shared);
  if (life.ended) return tick;
  for (const ArrayMirror* source : life.sources) tick = std::max({tick, source->key(), complete_});
  return std::max(tick, life.confirmed);
}

void LifeTable::take_words(MirrorLife& life, const Layout& layout, const std::vector<Word>& words) {
  Word* const row = life.latest.data() + layout.first_word;
  if (std::equal(words.begin(), words.end(), row)) return;
  for (const Column& column : layout.columns) {
    const ActorId was(life.latest[column.offset]);
    const ActorId now(words[column.offset - layout.first_word]);
    if (column.codec.type() != FieldType::actor || was == now) continue;
    if (was) references_.erase(references_.find({was, life.id}));
    if (now) references_.emplace(now, life.id);
  }
  std::ranges::copy(words, row);
  life.words_changed = true;
}

/// Owner-only lists go with a change of owner, and a player's parts with a change of pawn.
void LifeTable::note_ownership(MirrorLife& life, const Item& item, Tick tick) {
  const Role role = life.archetype->role;
  const std::uint32_t word = role == Role::player ? kPawnWord : kOwnerWord;
  if ((role != Role::player && role != Role::actor) || life.latest[word] == item.words[word]) return;
  life.lists_due = tick;
  MirrorLife* holder = role == Role::player ? find(ActorId(item.words[word])) : &life;
  if (holder == nullptr) return;
  holder->lists_complete = false;
  holder->words_changed = true;
  touch(*holder);
}

void LifeTable::end_unheard(MirrorLife& life, Tick tick, Cause cause) {
  if (std::exchange(life.ended, true)) return;
  life.ended_at = tick;
  life.cause = cause;
  life.absent_by = std::max(life.absent_by, tick);
  touch(life);
}

void LifeTable::expire(Tick through) {
  for (; !expiries_.empty() && expiries_.begin()->first <= through; expiries_.erase(expiries_.begin())) {
    const auto [tick, id] = *expiries_.begin();
    end_unheard(*find(id), tick, Cause::expired);
  }
}

bool LifeTable::of_old_match(const MirrorLife& life) const {
  const Archetype& pool = life.archetype->holder != nullptr ? *life.archetype->holder : *life.archetype;
  const bool lasts = pool.role == Role::player || pool.role == Role::world;
  return !lasts && life.born <= last_match_end_ && life.state_tick(Part::shared) != 0;
}

void LifeTable::end_match(Tick tick) {
  if (tick <= last_match_end_) return;
  last_match_end_ = tick;
  for (MirrorLife& life : storage_) {
    if (life.id && of_old_match(life)) end_unheard(life, tick, Cause::cleared);
  }
}

void LifeTable::take_state(MirrorLife& life, const Item& item, Tick confirmed, Tick tick, Pieces pieces) {
  const Layout& layout = *item.layout;
  Tick& newest = life.state_ticks[static_cast<std::size_t>(layout.part)];
  if (tick <= newest) return;
  if (newest == 0 && item.expiry() != 0) {
    life.expiry = item.expiry();
    expiries_.emplace(life.expiry, life.id);
  }
  const bool known = std::exchange(newest, tick) != 0;
  const bool jumped = layout.has_motion && life.latest[kJumpsWord] != item.words[kJumpsWord];
  life.born = item.born;
  if ((pieces & kFields) != 0) {
    if (layout.part == Part::shared) note_ownership(life, item, tick);
    if (layout.has_motion && !Frame::of(life.latest.data()).same_socket(Frame::of(item.words.data())))
      leave_frame(life, confirmed, tick, jumped);
    if (tick > horizon_ && (known || life.active)) keep_former_words(life, item, tick);
    take_words(life, layout, item.words);
    touch(life);
  }
  if (layout.has_motion)
    life.motion.record(item.motion, Frame::of(item.words.data()), confirmed, tick, tick - limits_.history, jumped);
}

void LifeTable::note_arrival(MirrorLife& life, Tick tick, bool spawned) {
  // Late news of an old match must not show it again. What came before the match's end is still told.
  if (life.active || (life.table->of_old_match(life) && !life.unreported)) return;
  if (!life.unreported) life.listed_at = tick;
  life.spawned = (life.unreported && life.spawned) || (spawned && !life.was_active);
  life.unreported = true;
}

Attachment& LifeTable::on_listed(const ArrayMirror& array, const Item& item, Tick tick, bool spawned) {
  MirrorLife& life = record_of(item.id);
  take_state(life, item, confirmed_tick(life), tick, kAllPieces);
  if (item.layout->part == Part::secret) {
    ++life.secret_sources;
    life.words_changed = true;
  } else {
    life.sources.push_back(&array);
    note_arrival(life, tick, spawned);
  }
  touch(life);
  return life;
}

void LifeTable::on_changed(Attachment& attachment, const Item& item, Tick confirmed, Tick tick, Pieces pieces) {
  take_state(static_cast<MirrorLife&>(attachment), item, std::max(confirmed, complete_), tick, pieces);
}

void LifeTable::on_unlisted(Attachment& attachment, const ArrayMirror& array, const Item& item, Tick confirmed,
                            Tick tick, bool explained) {
  auto& life = static_cast<MirrorLife&>(attachment);
  touch(life);
  if (item.layout->part == Part::secret) {
    --life.secret_sources;
    life.secrets_went = tick;
    life.words_changed = true;
    return;
  }
  life.sources.erase(std::ranges::find(life.sources, &array));
  life.confirmed = std::max({life.confirmed, confirmed, complete_});
  if (tick >= life.absent_by) life.missed = !explained;
  life.absent_by = std::max(life.absent_by, tick);
}

void LifeTable::on_ended(const Item& item, Tick tick, Cause cause, bool spawned) {
  MirrorLife& life = record_of(item.id);
  take_state(life, item, confirmed_tick(life), tick, kAllPieces);
  touch(life);
  if (item.layout->part == Part::secret) {
    life.secret_ended = life.words_changed = true;
    return;
  }
  life.ended = true;
  life.ended_at = tick;
  life.cause = cause;
  life.absent_by = std::max(life.absent_by, tick);
  note_arrival(life, tick, spawned);
}

void LifeTable::on_passed(ActorId id, Part part, Tick tick) {
  if (part == Part::secret) return;
  MirrorLife& life = record_of(id);
  if (!life.archetype->is_actor() && !life.active && !life.unreported) moved_unseen_ = std::max(moved_unseen_, tick);
  life.absent_by = std::max(life.absent_by, tick);
  touch(life);
}

void LifeTable::on_read(const Layout& layout, std::size_t bits) {
  const Archetype& pool = layout.archetype->holder != nullptr ? *layout.archetype->holder : *layout.archetype;
  if (pool.number >= bits_read_.size()) bits_read_.resize(catalog_.pool_count());
  bits_read_[pool.number] += bits;
}

}  // namespace tidepool::detail
