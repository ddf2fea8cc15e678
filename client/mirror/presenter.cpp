// Which lives come and go in this poll. report.cpp words it.
#include "client/mirror/presenter.hpp"

#include <utility>

namespace tidepool::detail {
namespace {

bool held_by_nothing(const MirrorLife& life) {
  return !life.active && !life.unreported && life.sources.empty() && life.secret_sources == 0;
}

bool overtaken(const MirrorLife& life) {
  const MirrorLife* later = life.next_life;
  while (later != nullptr && !later->was_active) later = later->next_life;
  return later != nullptr;
}

/// Only an actor is drawn, and so has to wait for the tick from which its place is known.
Tick arrival_tick(const MirrorLife& life) {
  return life.spawned || !life.archetype->is_actor() ? life.born : life.listed_at;
}

template <class View>
void remove_view(std::vector<View>& views, std::uint32_t place, const LifeTable& table) {
  views[place] = views.back();
  table.find(ActorId(views[place].id().bits()))->place = place;
  views.pop_back();
}

}  // namespace

std::span<const ActorView> Presenter::actors(const Archetype& pool) const {
  if (pool.number >= actors_.size()) return {};
  return actors_[pool.number];
}

void Presenter::enlist(MirrorLife& life) {
  const std::uint32_t pool = life.archetype->number;
  life.active = true;
  if (pool == kWorldPoolNumber) {
    world_ = &life;
  } else if (pool == kPlayerPoolNumber) {
    life.place = static_cast<std::uint32_t>(players_.size());
    players_.emplace_back(&life);
  } else if (life.archetype->role == Role::item) {
    table_.lists().add(life);
  } else {
    if (pool >= actors_.size()) actors_.resize(pool + 1);
    life.place = static_cast<std::uint32_t>(actors_[pool].size());
    actors_[pool].emplace_back(&life);
  }
}

void Presenter::delist(MirrorLife& life) {
  const std::uint32_t pool = life.archetype->number;
  life.active = false;
  if (pool == kWorldPoolNumber) {
    world_ = nullptr;
  } else if (pool == kPlayerPoolNumber) {
    remove_view(players_, life.place, table_);
  } else if (life.archetype->role == Role::item) {
    table_.lists().remove(life);
  } else {
    remove_view(actors_[pool], life.place, table_);
  }
}

/// Leaving an array is not a removal: until the client is complete through that tick, another array may yet list it.
std::optional<Cause> Presenter::cause_of_going(MirrorLife& life) const {
  if ((life.ended || life.sources.empty()) && (life.ended ? life.ended_at : life.absent_by) > table_.horizon()) {
    table_.delay(life);
    return {};
  }
  if (life.ended) return life.cause;
  if (!life.sources.empty() || table_.complete_tick() < life.absent_by) return {};
  return life.missed ? Cause::missed : Cause::out_of_view;
}

bool Presenter::too_late(const MirrorLife& life) const {
  const Tick gone = life.ended ? life.ended_at : life.absent_by;
  return (life.ended || life.sources.empty()) && table_.told_tick() - gone > table_.limits().short_life;
}

/// First its fate waits. Then its record does, or late news from another array could be taken for a new life.
Tick Presenter::needed_until(const MirrorLife& life) {
  return life.active || life.unreported ? life.absent_by : std::max(life.absent_by, life.state_tick(Part::secret));
}

bool Presenter::review(MirrorLife& life, bool first_in_line) {
  const std::optional<Cause> going = cause_of_going(life);
  if (life.active) {
    if (!going) {
      if (life.words_changed) changed_.push_back(&life);
      return false;
    }
    delist(life);
    removals_.push_back({&life, *going});
  } else {
    // The lives of an item's slot have nothing to do with one another, and may be in different lists.
    const bool is_item = life.archetype->role == Role::item;
    life.over |= !is_item && overtaken(life);
    if (life.over || too_late(life)) life.unreported = false;
    if (!life.unreported || !(first_in_line || is_item)) return true;
    if (arrival_tick(life) > table_.horizon()) {
      table_.delay(life);
      return false;
    }
    life.unreported = life.announced = false;
    life.was_active = true;
    if (!going) {
      enlist(life);
      arrivals_.push_back(&life);
      return false;
    }
    visits_.push_back({&life, *going});
  }
  life.leaving = true;
  life.over = life.ended;
  return true;
}

/// A slot's next life waits until the end of the one before is known, so that every removal has its true cause and last
/// state. Slots are used again longest-slept first, so this is rare.
void Presenter::review_slot(ActorId id) {
  bool first_in_line = true;
  for (MirrorLife* life = table_.first_life(id); life != nullptr; life = life->next_life) {
    first_in_line &= review(*life, first_in_line);
    if (!life->sources.empty()) continue;
    if (table_.complete_tick() < needed_until(*life)) {
      if (!std::exchange(life->waiting, true)) waiting_.push_back(life->id);
    } else if (held_by_nothing(*life)) {
      to_forget_.push_back(life->id);
    }
  }
}

void Presenter::begin_poll() {
  table_.lists().begin_poll();
  for (const auto* list : {&removals_, &visits_}) {
    for (const Removal& removal : *list) {
      removal.life->leaving = false;
      removal.life->prediction = {};
    }
  }
  removals_.clear();
  visits_.clear();
  for (const ActorId id : to_forget_) {
    if (MirrorLife* life = table_.find(id)) table_.forget(*life);
  }
  to_forget_.clear();
}

void Presenter::decide() {
  if (std::exchange(reviewed_complete_, table_.complete_tick()) != table_.complete_tick()) {
    std::erase_if(waiting_, [this](ActorId id) {
      MirrorLife* life = table_.find(id);
      if (life == nullptr) return true;
      life->waiting = table_.complete_tick() < needed_until(*life);
      if (!life->waiting) table_.touch(*life);
      return !life->waiting;
    });
  }
  for (const MirrorLife* life : table_.touched()) {
    if (!life->touched) continue;
    for (MirrorLife* other = table_.first_life(life->id); other != nullptr; other = other->next_life)
      other->touched = false;
    review_slot(life->id);
  }
  table_.touched().clear();
}

void Presenter::remove_all(Cause cause, std::vector<Event>& events) {
  const auto remove = [&](const auto& views) {
    while (!views.empty()) {
      MirrorLife& life = *table_.find(ActorId(views.back().id().bits()));
      delist(life);
      life.leaving = true;
      removals_.push_back({&life, cause});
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

void Presenter::clear() {
  actors_.clear();
  players_.clear();
  world_ = nullptr;
  waiting_.clear();
  reviewed_complete_ = 0;
}

void Presenter::retell(std::vector<Event>& events) {
  const auto arrive = [this](const auto& views) {
    for (const auto& view : views) {
      arrivals_.push_back(table_.find(ActorId(view.id().bits())));
      arrivals_.back()->spawned = false;
    }
  };
  table_.lists().shut_all();
  if (world_ != nullptr) {
    world_->shown = world_->archetype->layout(Part::shared).initial;
    arrivals_.push_back(world_);
  }
  arrive(players_);
  for (const auto& pool : actors_) arrive(pool);
  report(events);
}

}  // namespace tidepool::detail
