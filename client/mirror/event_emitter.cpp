// Decides which entities are activated and removed in this poll. report.cpp makes the events.
#include "client/mirror/event_emitter.hpp"

#include <utility>

namespace tidepool::detail {
namespace {

bool held_by_nothing(const MirrorEntity& entity) {
  return !entity.active() && !entity.arriving() && entity.sources.empty() && entity.owner_only_sources == 0;
}

bool overtaken(const MirrorEntity& entity) {
  const MirrorEntity* later = entity.next_in_slot;
  while (later != nullptr && !later->was_active()) later = later->next_in_slot;
  return later != nullptr;
}

/// Only an actor is drawn, and so has to wait for the tick from which its place is known.
Tick arrival_tick(const MirrorEntity& entity) {
  return entity.spawned || !entity.archetype->is_actor() ? entity.born : entity.listed_at;
}

template <class View>
void remove_view(std::vector<View>& views, std::uint32_t place, const EntityTable& table) {
  views[place] = views.back();
  table.find(ActorId(views[place].id().bits()))->place = place;
  views.pop_back();
}

}  // namespace

std::span<const ActorView> EventEmitter::actors(const Archetype& pool) const {
  if (pool.number >= actors_.size()) return {};
  return actors_[pool.number];
}

void EventEmitter::enlist(MirrorEntity& entity) {
  const std::uint32_t pool = entity.archetype->number;
  entity.presence = Presence::active;
  if (pool == kWorldPoolNumber) {
    world_ = &entity;
  } else if (pool == kPlayerPoolNumber) {
    entity.place = static_cast<std::uint32_t>(players_.size());
    players_.emplace_back(&entity);
  } else if (entity.archetype->role == Role::item) {
    table_.lists().add(entity);
  } else {
    if (pool >= actors_.size()) actors_.resize(pool + 1);
    entity.place = static_cast<std::uint32_t>(actors_[pool].size());
    actors_[pool].emplace_back(&entity);
  }
}

void EventEmitter::delist(MirrorEntity& entity) {
  const std::uint32_t pool = entity.archetype->number;
  entity.presence = Presence::leaving;
  if (pool == kWorldPoolNumber) {
    world_ = nullptr;
  } else if (pool == kPlayerPoolNumber) {
    remove_view(players_, entity.place, table_);
  } else if (entity.archetype->role == Role::item) {
    table_.lists().remove(entity);
  } else {
    remove_view(actors_[pool], entity.place, table_);
  }
}

/// Leaving an array is not a removal: until the client is complete through that tick, another array may yet list it.
std::optional<Cause> EventEmitter::removal_cause(MirrorEntity& entity) const {
  if ((entity.ended() || entity.sources.empty()) && entity.gone_at() > table_.horizon()) {
    table_.delay(entity);
    return {};
  }
  if (entity.ended()) return entity.cause;
  if (!entity.sources.empty() || table_.complete_tick() < entity.absent_by) return {};
  return entity.fate == Fate::missed ? Cause::missed : Cause::out_of_view;
}

bool EventEmitter::too_late(const MirrorEntity& entity) const {
  // The world, a player or an item that has left an array may be on its way in another, and must not be missing
  // meanwhile.
  if (!entity.archetype->is_actor() && entity.fate == Fate::alive && table_.complete_tick() < entity.absent_by)
    return false;
  return (entity.ended() || entity.sources.empty()) &&
         table_.delivered_tick() - entity.gone_at() > table_.limits().short_life;
}

/// The tick through which the client must be complete before the entity's removal is decided, and later before its
/// record is freed. Otherwise a late block of another array could be taken for a new entity.
Tick EventEmitter::needed_until(const MirrorEntity& entity) {
  return entity.active() || entity.arriving() ? entity.absent_by
                                              : std::max(entity.absent_by, entity.state_tick(Part::owner_only));
}

bool EventEmitter::review(MirrorEntity& entity, bool first_in_line) {
  const std::optional<Cause> removal = removal_cause(entity);
  if (entity.active()) {
    if (!removal) {
      if (entity.words_changed) changed_.push_back(&entity);
      return false;
    }
    delist(entity);
    removals_.push_back({&entity, *removal});
  } else {
    // Items that use the same slot are unrelated, and may be in different lists, so they need not wait in turn.
    const bool is_item = entity.archetype->role == Role::item;
    entity.retired |= !is_item && overtaken(entity);
    if (entity.arriving() && (entity.retired || too_late(entity))) entity.presence = Presence::absent;
    if (!entity.arriving() || !(first_in_line || is_item)) return true;
    if (arrival_tick(entity) > table_.horizon()) {
      table_.delay(entity);
      return false;
    }
    entity.announcement = Announcement::withheld;
    if (!removal) {
      enlist(entity);
      arrivals_.push_back(&entity);
      return false;
    }
    entity.presence = Presence::leaving;
    visits_.push_back({&entity, *removal});
  }
  entity.retired = entity.ended();
  return true;
}

/// A slot's next entity waits until the end of the one before is known, so that every removal has its true cause and
/// last state. The server reuses the slot that has been inactive longest, so this is rare.
void EventEmitter::review_slot(ActorId id) {
  bool first_in_line = true;
  for (MirrorEntity* entity = table_.oldest_in_slot(id); entity != nullptr; entity = entity->next_in_slot) {
    first_in_line &= review(*entity, first_in_line);
    if (!entity->sources.empty()) continue;
    if (table_.complete_tick() < needed_until(*entity)) {
      if (!std::exchange(entity->waiting, true)) waiting_.push_back(entity->id);
    } else if (held_by_nothing(*entity)) {
      to_forget_.push_back(entity->id);
    }
  }
}

void EventEmitter::begin_poll() {
  table_.lists().begin_poll();
  for (const auto* list : {&removals_, &visits_}) {
    for (const Removal& removal : *list) {
      removal.entity->presence = Presence::absent;
      removal.entity->prediction = {};
    }
  }
  removals_.clear();
  visits_.clear();
  for (const ActorId id : to_forget_) {
    if (MirrorEntity* entity = table_.find(id)) table_.forget(*entity);
  }
  to_forget_.clear();
}

void EventEmitter::decide() {
  if (std::exchange(reviewed_complete_, table_.complete_tick()) != table_.complete_tick()) {
    std::erase_if(waiting_, [this](ActorId id) {
      MirrorEntity* entity = table_.find(id);
      if (entity == nullptr) return true;
      entity->waiting = table_.complete_tick() < needed_until(*entity);
      if (!entity->waiting) table_.touch(*entity);
      return !entity->waiting;
    });
  }
  for (const MirrorEntity* entity : table_.touched()) {
    if (!entity->touched) continue;
    for (MirrorEntity* other = table_.oldest_in_slot(entity->id); other != nullptr; other = other->next_in_slot)
      other->touched = false;
    review_slot(entity->id);
  }
  table_.touched().clear();
}

void EventEmitter::remove_all(Cause cause, std::vector<Event>& events) {
  const auto remove = [&](const auto& views) {
    while (!views.empty()) {
      MirrorEntity& entity = *table_.find(ActorId(views.back().id().bits()));
      delist(entity);
      removals_.push_back({&entity, cause});
    }
  };
  const std::size_t first = removals_.size();
  for (const auto& pool : actors_) remove(pool);
  remove(players_);
  for (const Removal& removal : std::span(removals_).subspan(first)) report_removal(removal, events);
  if (world_ == nullptr) return;
  table_.lists().close(*world_, events);
  if (cause != Cause::sought) return;
  table_.reset_words(*world_);
  refresh(*world_, &events);
}

void EventEmitter::clear() {
  actors_.clear();
  players_.clear();
  world_ = nullptr;
  waiting_.clear();
  reviewed_complete_ = 0;
}

void EventEmitter::retell(std::vector<Event>& events) {
  const auto arrive = [this](const auto& views) {
    for (const auto& view : views) {
      arrivals_.push_back(table_.find(ActorId(view.id().bits())));
      arrivals_.back()->spawned = false;
    }
  };
  table_.lists().close_all();
  if (world_ != nullptr) {
    world_->shown = world_->archetype->layout(Part::shared).initial;
    arrivals_.push_back(world_);
  }
  arrive(players_);
  for (const auto& pool : actors_) arrive(pool);
  report(events);
}

}  // namespace tidepool::detail
