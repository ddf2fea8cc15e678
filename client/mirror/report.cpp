// The events for what presenter.cpp has decided, in the order that events.hpp promises.
#include <tuple>

#include "client/mirror/presenter.hpp"

namespace tidepool::detail {
namespace {

/// Zero for the world and players. For an actor, one more than the number of its ancestors.
int depth_of(const MirrorLife& life) {
  int depth = 0;
  for (const MirrorLife* above = &life; above != nullptr && above->archetype->is_actor() && depth <= kMaxAncestors;
       ++depth) {
    const ActorId parent(life.table->told_row(*above)[kParentWord]);
    above = parent ? life.table->find(parent) : nullptr;
  }
  return depth;
}

/// What goes in this poll still counts for the last state of what goes with it.
Word resolve(const MirrorLife& referrer, Word reference) {
  const MirrorLife* target = reference != 0 ? referrer.table->find(ActorId(reference)) : nullptr;
  if (target == nullptr || !target->archetype->is_actor()) return 0;
  return target->active || (target->leaving && referrer.leaving) ? reference : 0;
}

bool knows_secrets(MirrorLife& life, LifeTable& table) {
  if (life.secret_sources > 0 || life.secret_ended) return true;
  const bool still = life.secrets_went > table.horizon();
  if (still) table.delay(life);
  return still;
}

}  // namespace

Event event_about(const MirrorLife& life, EventKind kind, Tick tick) {
  Event event{.kind = kind, .tick = tick};
  if (life.archetype->is_actor()) event.actor = ActorView(&life);
  if (life.archetype->number == kPlayerPoolNumber) event.player = PlayerView(&life);
  return event;
}

bool Presenter::refresh(MirrorLife& life, std::vector<Event>* events, bool keep_secrets) {
  life.words_changed = false;
  bool differed = false;
  for (const Layout& layout : life.archetype->layouts) {
    const bool known = layout.part == Part::shared || knows_secrets(life, *life.table);
    if (!known && keep_secrets) continue;
    const Word* part = known ? life.table->words_to_show(life, layout) : layout.initial.data();
    for (const Column& column : layout.columns) {
      const Word* now = part + (column.offset - layout.first_word);
      const Word resolved = column.codec.type() == FieldType::actor ? resolve(life, *now) : 0;
      if (column.codec.type() == FieldType::actor) now = &resolved;
      Word* shown = &life.shown[column.offset];
      if (std::equal(now, now + column.codec.words(), shown)) continue;
      if (events != nullptr && !column.silent) {
        Event& event = events->emplace_back(
            event_about(life, EventKind::change, std::min(life.state_tick(layout.part), life.table->horizon())));
        event.field_key = column.key;
        event.field_name = column.name;
        event.was = column.codec.load(shown);
        event.now = column.codec.load(now);
      }
      std::copy_n(now, column.codec.words(), shown);
      differed = true;
    }
  }
  return differed;
}

void Presenter::report_arrival(MirrorLife& life, std::vector<Event>& events) {
  // The world has been readable all along, so its first values are changes.
  const bool is_world = life.archetype->number == kWorldPoolNumber;
  refresh(life, is_world ? &events : nullptr);
  if (life.archetype->role == Role::item) return;
  life.announced = true;
  if (life.active) life.table->lists().open(life);
  if (is_world) return;
  const EventKind kind = life.archetype->is_actor() ? EventKind::activate : EventKind::player_join;
  events.push_back(event_about(life, kind, life.spawned ? life.born : life.listed_at));
}

void Presenter::report_change(MirrorLife& life, std::vector<Event>& events) {
  if (life.archetype->role != Role::item) {
    refresh(life, &events);
    table_.lists().await(life);
  } else if (refresh(life, nullptr)) {
    table_.lists().note_change(life);
  }
}

void Presenter::report_removal(const Removal& removal, std::vector<Event>& events) {
  auto& [life, cause] = removal;
  const Role role = life->archetype->role;
  if (role != Role::world) refresh(*life, role != Role::item ? &events : nullptr, !life->ended);
  table_.lists().close(*life, events);
  if (role == Role::world || role == Role::item) return;
  Tick tick = life->ended ? life->ended_at : life->absent_by;
  if (cause == Cause::disconnected || cause == Cause::sought) tick = table_.tick();
  events.push_back(event_about(*life, life->archetype->is_actor() ? EventKind::remove : EventKind::player_leave, tick));
  events.back().cause = cause;
}

void Presenter::report(std::vector<Event>& events) {
  const auto order = [](const MirrorLife* life) { return std::tuple(depth_of(*life), life->born, life->id); };
  std::ranges::sort(removals_, std::greater{}, [&](const Removal& removal) { return order(removal.life); });
  std::ranges::sort(arrivals_, {}, order);

  for (const Removal& removal : removals_) report_removal(removal, events);
  for (const Removal& visit : visits_) {
    report_arrival(*visit.life, events);
    report_removal(visit, events);
  }
  for (MirrorLife* life : arrivals_) report_arrival(*life, events);

  const auto refer_again = [this](const MirrorLife& target) {
    table_.for_each_referrer(target.id, [this](MirrorLife& referrer) { changed_.push_back(&referrer); });
  };
  for (const Removal& removal : removals_) refer_again(*removal.life);
  for (const MirrorLife* life : arrivals_) refer_again(*life);
  for (MirrorLife* life : changed_) {
    if (life->active) report_change(*life, events);
  }
  table_.lists().report(events);
  arrivals_.clear();
  changed_.clear();
}

}  // namespace tidepool::detail
