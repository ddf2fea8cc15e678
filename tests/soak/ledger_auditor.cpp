#include "tests/soak/ledger_auditor.hpp"

#include "tests/soak/values.hpp"

namespace tidepool::testing {
namespace {

int entry_value(const ItemView& item) { return static_cast<int>(std::get<std::int64_t>(item.value("value"))); }

ActorId subject_of(const Event& event) {
  return event.actor.id() ? event.actor.id() : ActorId(event.player.id().bits());
}

}  // namespace

void LedgerAuditor::violation(ActorId holder, const std::string& what) {
  violations_.push_back("tick " + std::to_string(model_.tick()) + ", client " +
                        std::to_string(client_.player_id().index()) + ", holder " + to_text(holder) + ": " + what);
}

Sight LedgerAuditor::sight_of(ActorId actor, Tick tick) const {
  const Biography* life = model_.find(actor);
  if (life == nullptr) return Sight::must;  // The world and players.
  if (life->at(tick) == nullptr) return Sight::no;
  const Sight sight = life->at(tick)->sight_of(client_.player_id());
  // A life ends in the cell that it was in.
  return life->ended == tick ? std::max(std::min(sight, Sight::may), std::min(sight_of(actor, tick - 1), Sight::may))
                             : sight;
}

bool LedgerAuditor::may_have(const Ledger::Item& item, Tick tick) const {
  if (sight_of(item.holder, tick) == Sight::no) return false;
  const Biography* life = model_.find(item.holder);
  return !item.secret ||
         client_.player_id() == (life != nullptr ? life->at(tick)->owner : PlayerId(item.holder.bits()));
}

void LedgerAuditor::check_item(const Key& key, const ItemView& item) {
  const auto known = ledger_.items().find(item.id());
  if (known == ledger_.items().end() || Key(known->second.holder, known->second.list) != key) {
    violation(key.first, "an item that was never in that list");
    return;
  }
  // What it holds must have been the item's value at a tick at which this client was entitled to it.
  const auto& values = known->second.values;
  for (auto at = values.begin(); at != values.end(); ++at) {
    const Tick end = std::next(at) != values.end() ? std::next(at)->first : client_.tick() + 1;
    for (Tick tick = at->first; at->second == entry_value(item) && tick < end; ++tick) {
      if (!may_have(known->second, tick)) continue;
      ++(known->second.secret ? counts_.secret_items : counts_.items);
      return;
    }
  }
  violation(key.first, "an item has " + std::to_string(entry_value(item)) + ", which this client was never to see");
}

void LedgerAuditor::check_batch(const Event& event) {
  const Key key{subject_of(event), event.list};
  if (key.first && !present_.contains(key.first)) violation(key.first, "news of a list outside its holder's stay");
  const auto [last, first] = in_poll_.try_emplace(key, event.kind);
  const bool closes = last->second == EventKind::list_received && client_.state() == ConnectionState::disconnected;
  if (!first && std::exchange(last->second, event.kind) >= event.kind && !closes)
    violation(key.first, "a list's events are out of order");
  Values& told = told_[key];
  for (const ItemView& item : event.items) {
    check_item(key, item);
    if (told.contains(item.id()) == (event.kind == EventKind::items_added))
      violation(key.first, "an item was added twice, or not at all");
    if (event.kind == EventKind::items_removed) {
      told.erase(item.id());
    } else {
      told[item.id()] = entry_value(item);
    }
  }
  if (event.kind == EventKind::list_received && event.size != told.size())
    violation(key.first, "a list's final size is wrong");
}

void LedgerAuditor::check_event(const Event& event) {
  const int number = event.message.get(ledger_.schema().event).value;
  const auto& [tick, about] = ledger_.sent().at(static_cast<std::size_t>(number));
  if (!events_heard_.empty() && number <= *events_heard_.rbegin())
    violation(about, "an event came twice, or out of order");
  if (event.actor.id() != about || event.tick != tick) violation(about, "an event has another actor or tick");
  if (sight_of(about, tick) == Sight::no) violation(about, "an event about an actor that was not to be seen");
  if (event.actor.active() && !present_.contains(about))
    violation(about, "an event came before its actor's activation");
  events_heard_.insert(number);
  ++counts_.events;
}

std::map<LedgerAuditor::Key, LedgerAuditor::Values> LedgerAuditor::read_lists() const {
  std::map<Key, Values> lists;
  const auto read = [&](ActorId holder, ListId list, std::span<const ItemView> items) {
    for (const ItemView& item : items) lists[{holder, list}][item.id()] = entry_value(item);
  };
  const LedgerSchema& schema = ledger_.schema();
  read({}, schema.of_world, client_.items(schema.of_world));
  for (const PlayerView& player : client_.players()) {
    for (const ListId list : {schema.open, schema.secret}) read(ActorId(player.id().bits()), list, player.items(list));
  }
  for (const auto& [pool, open, secret] : schema.of_pools) {
    for (const ActorView& actor : client_.actors(pool)) {
      for (const ListId list : {open, secret}) read(actor.id(), list, actor.items(list));
    }
  }
  return lists;
}

void LedgerAuditor::check_poll() {
  in_poll_.clear();
  for (const Event& event : client_.events()) {
    if (event.kind == EventKind::activate || event.kind == EventKind::player_join) present_.insert(subject_of(event));
    if (event.kind == EventKind::remove || event.kind == EventKind::player_leave) present_.erase(subject_of(event));
    if (event.list != ListId()) check_batch(event);
    if (event.kind == EventKind::game_event) check_event(event);
  }
  for (const auto& [key, last] : in_poll_) {
    if (last != EventKind::list_received) violation(key.first, "a list's news does not end with received");
    if (told_[key].empty()) told_.erase(key);
  }
  if (read_lists() != told_) violation({}, "the lists are not as their events have told");
  if (joined_ == 0 && client_.complete_tick() > 0) joined_ = client_.tick();
}

void LedgerAuditor::check_converged() {
  std::map<Key, Values> truth;
  for (const auto& [id, item] : ledger_.items()) {
    if (item.removed || (item.holder && !present_.contains(item.holder)) || !may_have(item, model_.tick())) continue;
    truth[{item.holder, item.list}][id] = item.values.rbegin()->second;
  }
  if (truth != told_) violation({}, "the lists have not converged");
  for (std::size_t number = 0; number < ledger_.sent().size(); ++number) {
    const auto& [tick, about] = ledger_.sent()[number];
    if (tick >= joined_ && sight_of(about, tick) == Sight::must && !events_heard_.contains(static_cast<int>(number))) {
      violation(about, "the reliable event of tick " + std::to_string(tick) + " never came");
    }
  }
}

}  // namespace tidepool::testing
