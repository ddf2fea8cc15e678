#include "client/mirror/list_table.hpp"

#include <utility>

#include "client/mirror/entity_table.hpp"

namespace tidepool::detail {
namespace {

/// Returns whether the user had been told of the item.
bool withdraw(MirrorEntity& item) {
  return std::exchange(item.announcement, Announcement::withheld) == Announcement::made;
}

}  // namespace

MirrorEntity& ListTable::entity_of(const ItemView& item) const { return *table_.find(ActorId(item.id().bits())); }

MirrorList* ListTable::find(const MirrorEntity& holder, const Archetype& shape) {
  const auto found = lists_.find({holder.id, shape.number});
  return found != lists_.end() ? &found->second : nullptr;
}

std::span<const ItemView> ListTable::items(const MirrorEntity& holder, ListId list) const {
  const Archetype* shape = holder.archetype->find_list(list);
  const auto found = shape != nullptr ? lists_.find({holder.id, shape->number}) : lists_.end();
  if (found == lists_.end() || !found->second.open) return {};
  return found->second.items;
}

void ListTable::touch(MirrorList& list) {
  if (!std::exchange(list.touched, true)) touched_.push_back(&list);
}

void ListTable::begin_poll() {
  for (MirrorList* list : touched_) {
    for (const auto* batch : {&list->removed, &list->closing}) {
      for (const ItemView& item : *batch) entity_of(item).local = {};
    }
    for (auto* batch : {&list->removed, &list->added, &list->changed, &list->closing}) batch->clear();
    list->arrived.clear();
    list->touched = list->reported = false;
    if (list->items.empty()) lists_.erase({list->holder, list->shape->number});
  }
  touched_.clear();
}

void ListTable::clear() {
  lists_.clear();
  awaited_.clear();
}

void ListTable::close_all() {
  for (auto& [key, list] : lists_) list.open = false;
}

void ListTable::add(MirrorEntity& item) {
  const ActorId holder(item.latest[kHolderWord]);
  MirrorList& list = lists_[{holder, item.archetype->number}];
  list.holder = holder;
  list.shape = item.archetype;
  item.list = &list;
  item.place = static_cast<std::uint32_t>(list.items.size());
  list.items.emplace_back(&item);
  list.arrived.push_back(&item);
  touch(list);
}

void ListTable::remove(MirrorEntity& item) {
  MirrorList& list = *std::exchange(item.list, nullptr);
  list.items[item.place] = list.items.back();
  entity_of(list.items.back()).place = item.place;
  list.items.pop_back();
  if (withdraw(item)) list.removed.emplace_back(&item);
  touch(list);
}

void ListTable::note_change(MirrorEntity& item) {
  if (!item.announced()) return;
  item.list->changed.emplace_back(&item);
  touch(*item.list);
}

void ListTable::open(MirrorEntity& holder) {
  for (const Archetype* shape : holder.archetype->lists) {
    if (MirrorList* list = find(holder, *shape)) touch(*list);
  }
  holder.lists_due = std::max(holder.lists_due, holder.listed_at);
  holder.invalidate_lists();
  await(holder);
}

void ListTable::await(MirrorEntity& holder) {
  if (holder.list_sync != ListSync::incomplete || !holder.archetype->is_actor() || holder.archetype->lists.empty())
    return;
  holder.list_sync = ListSync::awaited;
  awaited_.push_back(holder.id);
}

Event ListTable::event_of(const MirrorList& list, const MirrorEntity& holder, EventKind kind,
                          std::span<const ItemView> batch) const {
  Event event = event_about(holder, kind, table_.delivered_tick());
  event.list = ListId(list.shape->id.key());
  event.list_name = list.shape->name;
  event.items = batch;
  event.size = list.open ? list.items.size() : 0;
  return event;
}

void ListTable::close(const MirrorEntity& holder, std::vector<Event>& events) {
  for (const Archetype* shape : holder.archetype->lists) {
    MirrorList* list = find(holder, *shape);
    if (list == nullptr || !std::exchange(list->open, false)) continue;
    touch(*list);
    if (!std::exchange(list->reported, true)) list->closing.swap(list->removed);
    for (const ItemView& item : list->items) {
      if (withdraw(entity_of(item))) list->closing.push_back(item);
    }
    if (list->closing.empty()) continue;
    events.push_back(event_of(*list, holder, EventKind::items_removed, list->closing));
    events.push_back(event_of(*list, holder, EventKind::list_received, {}));
  }
}

void ListTable::report_list(MirrorList& list, std::vector<Event>& events) {
  const MirrorEntity* holder = table_.find(list.holder);
  if (holder == nullptr || !holder->active() || holder->archetype != list.shape->holder) return;
  list.reported = true;
  if (std::exchange(list.open, true)) {
    for (const MirrorEntity* item : list.arrived) list.added.emplace_back(item);
  } else {
    list.added = list.items;
  }
  for (const ItemView& item : list.added) entity_of(item).announcement = Announcement::made;

  const std::size_t before = events.size();
  if (!list.removed.empty()) events.push_back(event_of(list, *holder, EventKind::items_removed, list.removed));
  if (!list.added.empty()) events.push_back(event_of(list, *holder, EventKind::items_added, list.added));
  if (!list.changed.empty()) events.push_back(event_of(list, *holder, EventKind::items_changed, list.changed));
  if (events.size() > before) events.push_back(event_of(list, *holder, EventKind::list_received, {}));
}

bool ListTable::is_complete(const MirrorEntity& holder) const {
  const MirrorEntity* owner = table_.find(ActorId(holder.latest[kOwnerWord]));
  const bool is_pawn =
      owner != nullptr && owner->archetype->role == Role::player && owner->latest[kPawnWord] == holder.id.bits();
  return std::min(table_.whole_tick(), table_.horizon()) >= std::max(holder.lists_due, is_pawn ? owner->lists_due : 0);
}

void ListTable::report(std::vector<Event>& events) {
  for (MirrorList* list : touched_) report_list(*list, events);
  std::erase_if(awaited_, [&](ActorId id) {
    MirrorEntity* holder = table_.find(id);
    if (holder == nullptr || holder->list_sync != ListSync::awaited) return true;
    if (holder->active() && !is_complete(*holder)) return false;
    holder->list_sync = holder->active() ? ListSync::complete : ListSync::incomplete;
    if (holder->active()) events.push_back(event_about(*holder, EventKind::lists_complete, table_.delivered_tick()));
    return true;
  });
}

}  // namespace tidepool::detail
