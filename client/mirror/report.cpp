// Makes the events for what event_emitter.cpp has decided, in the order that events.hpp promises.
#include <tuple>

#include "client/mirror/event_emitter.hpp"

namespace tidepool::detail {
namespace {

/// Zero for the world and players. For an actor, one more than the number of its ancestors.
int depth_of(const MirrorEntity& entity) {
  int depth = 0;
  for (const MirrorEntity* above = &entity; above != nullptr && above->archetype->is_actor() && depth <= kMaxAncestors;
       ++depth) {
    const ActorId parent(entity.table->delivered_row(*above)[kParentWord]);
    above = parent ? entity.table->find(parent) : nullptr;
  }
  return depth;
}

/// A reference to an actor that is removed in this poll still resolves for a referrer that is removed with it.
Word resolve(const MirrorEntity& referrer, Word reference) {
  const MirrorEntity* target = reference != 0 ? referrer.table->find(ActorId(reference)) : nullptr;
  if (target == nullptr || !target->archetype->is_actor()) return 0;
  return target->active() || (target->leaving() && referrer.leaving()) ? reference : 0;
}

bool knows_owner_only(MirrorEntity& entity, EntityTable& table) {
  if (entity.owner_only_sources > 0 || entity.owner_only_ended) return true;
  const bool still = entity.owner_only_left_at > table.horizon();
  if (still) table.delay(entity);
  return still;
}

}  // namespace

Event event_about(const MirrorEntity& entity, EventKind kind, Tick tick) {
  Event event{.kind = kind, .tick = tick};
  if (entity.archetype->is_actor()) event.actor = ActorView(&entity);
  if (entity.archetype->number == kPlayerPoolNumber) event.player = PlayerView(&entity);
  return event;
}

bool EventEmitter::refresh(MirrorEntity& entity, std::vector<Event>* events, bool keep_owner_only) {
  entity.words_changed = false;
  bool differed = false;
  for (const Layout& layout : entity.archetype->layouts) {
    const bool known = layout.part == Part::shared || knows_owner_only(entity, *entity.table);
    if (!known && keep_owner_only) continue;
    const Word* part = known ? entity.table->words_to_show(entity, layout) : layout.initial.data();
    for (const Column& column : layout.columns) {
      const Word* now = part + (column.offset - layout.first_word);
      const Word resolved = column.codec.type() == FieldType::actor ? resolve(entity, *now) : 0;
      if (column.codec.type() == FieldType::actor) now = &resolved;
      Word* shown = &entity.shown[column.offset];
      if (std::equal(now, now + column.codec.words(), shown)) continue;
      if (events != nullptr && !column.silent) {
        Event& event = events->emplace_back(
            event_about(entity, EventKind::change, std::min(entity.state_tick(layout.part), entity.table->horizon())));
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

void EventEmitter::report_arrival(MirrorEntity& entity, std::vector<Event>& events) {
  // The world has been readable all along, so its first values are changes.
  const bool is_world = entity.archetype->number == kWorldPoolNumber;
  refresh(entity, is_world ? &events : nullptr);
  if (entity.archetype->role == Role::item) return;
  entity.announcement = Announcement::made;
  if (entity.active()) entity.table->lists().open(entity);
  if (is_world) return;
  const EventKind kind = entity.archetype->is_actor() ? EventKind::activate : EventKind::player_join;
  events.push_back(event_about(entity, kind, entity.spawned ? entity.born : entity.listed_at));
}

void EventEmitter::report_change(MirrorEntity& entity, std::vector<Event>& events) {
  if (entity.archetype->role != Role::item) {
    refresh(entity, &events);
    table_.lists().await(entity);
  } else if (refresh(entity, nullptr)) {
    table_.lists().note_change(entity);
  }
}

void EventEmitter::report_removal(const Removal& removal, std::vector<Event>& events) {
  auto& [entity, cause] = removal;
  const Role role = entity->archetype->role;
  if (role != Role::world) refresh(*entity, role != Role::item ? &events : nullptr, !entity->ended());
  table_.lists().close(*entity, events);
  if (role == Role::world || role == Role::item) return;
  const Tick tick = cause == Cause::disconnected || cause == Cause::sought ? table_.tick() : entity->gone_at();
  events.push_back(
      event_about(*entity, entity->archetype->is_actor() ? EventKind::remove : EventKind::player_leave, tick));
  events.back().cause = cause;
}

void EventEmitter::report(std::vector<Event>& events) {
  const auto order = [](const MirrorEntity* entity) { return std::tuple(depth_of(*entity), entity->born, entity->id); };
  std::ranges::sort(removals_, std::greater{}, [&](const Removal& removal) { return order(removal.entity); });
  std::ranges::sort(arrivals_, {}, order);

  for (const Removal& removal : removals_) report_removal(removal, events);
  for (const Removal& visit : visits_) {
    report_arrival(*visit.entity, events);
    report_removal(visit, events);
  }
  for (MirrorEntity* entity : arrivals_) report_arrival(*entity, events);

  const auto refer_again = [this](const MirrorEntity& target) {
    table_.for_each_referrer(target.id, [this](MirrorEntity& referrer) { changed_.push_back(&referrer); });
  };
  for (const Removal& removal : removals_) refer_again(*removal.entity);
  for (const MirrorEntity* entity : arrivals_) refer_again(*entity);
  for (MirrorEntity* entity : changed_) {
    if (entity->active()) report_change(*entity, events);
  }
  table_.lists().report(events);
  arrivals_.clear();
  changed_.clear();
}

}  // namespace tidepool::detail
