#include "client/mirror/entity_table.hpp"

#include <utility>

#include "client/mirror/placement.hpp"
#include "common/base/slot_pool.hpp"

namespace tidepool::detail {
namespace {

std::uint64_t slot_of(ActorId id) { return id.bits() >> ActorId::kGenerationBits; }

}  // namespace

MirrorEntity* EntityTable::oldest_in_slot(ActorId id) const {
  const auto found = slots_.find(slot_of(id));
  return found != slots_.end() ? found->second : nullptr;
}

MirrorEntity* EntityTable::find(ActorId id) const {
  MirrorEntity* entity = oldest_in_slot(id);
  while (entity != nullptr && entity->id != id) entity = entity->next_in_slot;
  return entity;
}

MirrorEntity& EntityTable::record_of(ActorId id) {
  if (MirrorEntity* known = find(id)) return *known;
  if (spare_.empty()) spare_.push_back(&storage_.emplace_back());
  MirrorEntity& entity = *spare_.back();
  spare_.pop_back();

  MirrorEntity** link = &slots_[slot_of(id)];
  while (*link != nullptr && is_later_generation(id.generation(), (*link)->id.generation()))
    link = &(*link)->next_in_slot;
  const Archetype& archetype = catalog_.pool(id.pool_number());
  static_cast<EntityState&>(entity) = {
      .id = id, .archetype = &archetype, .asset = archetype.asset, .table = this, .next_in_slot = *link};
  *link = &entity;
  entity.motion.clear();
  entity.trail.places.clear();
  entity.latest.clear();
  for (const Layout& layout : archetype.layouts)
    entity.latest.insert(entity.latest.end(), layout.initial.begin(), layout.initial.end());
  entity.shown = entity.latest;
  return entity;
}

void EntityTable::reset_words(MirrorEntity& entity) {
  for (const Layout& layout : entity.archetype->layouts) take_words(entity, layout, layout.initial);
  for (Ring<FormerWords>& former : entity.former) former.clear();
}

void EntityTable::forget(MirrorEntity& entity) {
  reset_words(entity);
  if (entity.expiry != 0) expiries_.erase({entity.expiry, entity.id});
  const auto slot = slots_.find(slot_of(entity.id));
  MirrorEntity** link = &slot->second;
  while (*link != &entity) link = &(*link)->next_in_slot;
  *link = entity.next_in_slot;
  if (slot->second == nullptr) slots_.erase(slot);
  entity.id = {};
  entity.local = {};
  spare_.push_back(&entity);
}

void EntityTable::clear() {
  for (MirrorEntity& entity : storage_) {
    entity.sources.clear();
    if (entity.id) forget(entity);
  }
  lists_.clear();
  touched_.clear();
  delayed_.clear();
  tick_ = complete_ = whole_ = moved_unseen_ = last_match_end_ = delivered_ = 0;
  horizon_ = first_horizon();
  render_time_ = 0;
}

void EntityTable::touch(MirrorEntity& entity) {
  if (!std::exchange(entity.touched, true)) touched_.push_back(&entity);
}

Tick EntityTable::confirmed_tick(const MirrorEntity& entity) const {
  Tick tick = entity.state_tick(Part::shared);
  if (entity.ended()) return tick;
  for (const ArrayMirror* source : entity.sources) tick = std::max({tick, source->key(), complete_});
  return std::max(tick, entity.confirmed);
}

void EntityTable::take_words(MirrorEntity& entity, const Layout& layout, const std::vector<Word>& words) {
  Word* const row = entity.latest.data() + layout.first_word;
  if (std::equal(words.begin(), words.end(), row)) return;
  for (const Column& column : layout.columns) {
    const ActorId was(entity.latest[column.offset]);
    const ActorId now(words[column.offset - layout.first_word]);
    if (column.codec.type() != FieldType::actor || was == now) continue;
    if (was) references_.erase(references_.find({was, entity.id}));
    if (now) references_.emplace(now, entity.id);
  }
  std::ranges::copy(words, row);
  entity.words_changed = true;
}

/// A new owner gets owner-only lists, and a new pawn gets its player's parts, so those lists are incomplete again.
void EntityTable::note_ownership(MirrorEntity& entity, const Item& item, Tick tick) {
  const Role role = entity.archetype->role;
  const std::uint32_t word = role == Role::player ? kPawnWord : kOwnerWord;
  if ((role != Role::player && role != Role::actor) || entity.latest[word] == item.words[word]) return;
  entity.lists_due = tick;
  MirrorEntity* holder = role == Role::player ? find(ActorId(item.words[word])) : &entity;
  if (holder == nullptr) return;
  holder->invalidate_lists();
  holder->words_changed = true;
  touch(*holder);
}

void EntityTable::end_locally(MirrorEntity& entity, Tick tick, Cause cause) {
  if (std::exchange(entity.fate, Fate::ended) == Fate::ended) return;
  entity.ended_at = tick;
  entity.cause = cause;
  entity.absent_by = std::max(entity.absent_by, tick);
  touch(entity);
}

void EntityTable::expire(Tick through) {
  for (; !expiries_.empty() && expiries_.begin()->first <= through; expiries_.erase(expiries_.begin())) {
    const auto [tick, id] = *expiries_.begin();
    end_locally(*find(id), tick, Cause::expired);
  }
}

bool EntityTable::of_old_match(const MirrorEntity& entity) const {
  const Archetype& pool = entity.archetype->holder != nullptr ? *entity.archetype->holder : *entity.archetype;
  const bool lasts = pool.role == Role::player || pool.role == Role::world;
  return !lasts && entity.born <= last_match_end_ && entity.state_tick(Part::shared) != 0;
}

void EntityTable::end_match(Tick tick) {
  if (tick <= last_match_end_) return;
  last_match_end_ = tick;
  for (MirrorEntity& entity : storage_) {
    if (entity.id && of_old_match(entity)) end_locally(entity, tick, Cause::cleared);
  }
}

void EntityTable::take_state(MirrorEntity& entity, const Item& item, Tick confirmed, Tick tick, Pieces pieces) {
  const Layout& layout = *item.layout;
  Tick& newest = entity.state_ticks[static_cast<std::size_t>(layout.part)];
  if (tick <= newest) return;
  if (newest == 0 && item.expiry() != 0) {
    entity.expiry = item.expiry();
    expiries_.emplace(entity.expiry, entity.id);
  }
  const bool known = std::exchange(newest, tick) != 0;
  const bool teleported = layout.has_motion && entity.latest[kTeleportsWord] != item.words[kTeleportsWord];
  entity.born = item.born;
  if ((pieces & kFields) != 0) {
    if (layout.part == Part::shared) note_ownership(entity, item, tick);
    if (layout.has_motion && !Frame::of(entity.latest.data()).same_socket(Frame::of(item.words.data())))
      leave_frame(entity, confirmed, tick, teleported);
    if (tick > horizon_ && (known || entity.active())) keep_former_words(entity, item, tick);
    take_words(entity, layout, item.words);
    touch(entity);
  }
  if (layout.has_motion)
    entity.motion.record(item.motion, Frame::of(item.words.data()), confirmed, tick, tick - limits_.history,
                         teleported);
}

void EntityTable::note_arrival(MirrorEntity& entity, Tick tick, bool spawned) {
  // A late packet of an old match must not show the entity again. What arrived before its end is still reported.
  if (entity.active() || (entity.table->of_old_match(entity) && !entity.arriving())) return;
  if (!entity.arriving()) entity.listed_at = tick;
  entity.spawned = (entity.arriving() && entity.spawned) || (spawned && !entity.was_active());
  entity.presence = Presence::arriving;
}

ObserverData& EntityTable::on_listed(const ArrayMirror& array, const Item& item, Tick tick, bool spawned) {
  MirrorEntity& entity = record_of(item.id);
  take_state(entity, item, confirmed_tick(entity), tick, kAllPieces);
  if (item.layout->part == Part::owner_only) {
    ++entity.owner_only_sources;
    entity.words_changed = true;
  } else {
    entity.sources.push_back(&array);
    note_arrival(entity, tick, spawned);
  }
  touch(entity);
  return entity;
}

void EntityTable::on_changed(ObserverData& observer_data, const Item& item, Tick confirmed, Tick tick, Pieces pieces) {
  take_state(static_cast<MirrorEntity&>(observer_data), item, std::max(confirmed, complete_), tick, pieces);
}

void EntityTable::on_unlisted(ObserverData& observer_data, const ArrayMirror& array, const Item& item, Tick confirmed,
                              Tick tick, bool explained) {
  auto& entity = static_cast<MirrorEntity&>(observer_data);
  touch(entity);
  if (item.layout->part == Part::owner_only) {
    --entity.owner_only_sources;
    entity.owner_only_left_at = tick;
    entity.words_changed = true;
    return;
  }
  entity.sources.erase(std::ranges::find(entity.sources, &array));
  // The world has no `confirmed_tick` to say that its last changes are in the array that it has moved to.
  if (entity.archetype->role == Role::world && entity.sources.empty()) moved_unseen_ = std::max(moved_unseen_, tick);
  entity.confirmed = std::max({entity.confirmed, confirmed, complete_});
  if (tick >= entity.absent_by && !entity.ended()) entity.fate = explained ? Fate::alive : Fate::missed;
  entity.absent_by = std::max(entity.absent_by, tick);
}

void EntityTable::on_ended(const Item& item, Tick tick, Cause cause, bool spawned) {
  MirrorEntity& entity = record_of(item.id);
  take_state(entity, item, confirmed_tick(entity), tick, kAllPieces);
  touch(entity);
  if (item.layout->part == Part::owner_only) {
    entity.owner_only_ended = entity.words_changed = true;
    return;
  }
  entity.fate = Fate::ended;
  entity.ended_at = tick;
  entity.cause = cause;
  entity.absent_by = std::max(entity.absent_by, tick);
  note_arrival(entity, tick, spawned);
}

void EntityTable::on_passed(ActorId id, Part part, Tick tick) {
  if (part == Part::owner_only) return;
  MirrorEntity& entity = record_of(id);
  const bool unseen = !entity.archetype->is_actor() && !entity.active() && !entity.arriving();
  if (unseen || entity.archetype->role == Role::world) moved_unseen_ = std::max(moved_unseen_, tick);
  entity.absent_by = std::max(entity.absent_by, tick);
  touch(entity);
}

void EntityTable::on_read(const Layout& layout, std::size_t bits) {
  const Archetype& pool = layout.archetype->holder != nullptr ? *layout.archetype->holder : *layout.archetype;
  if (pool.number >= bits_read_.size()) bits_read_.resize(catalog_.pool_count());
  bits_read_[pool.number] += bits;
}

}  // namespace tidepool::detail
