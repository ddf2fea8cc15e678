// Hands each event to the callbacks that asked for it.
#pragma once

#include <deque>

#include "common/base/listeners.hpp"
#include "tidepool/events.hpp"

namespace tidepool::detail {

class Dispatcher {
 public:
  using Callback = Listeners<Event>::Callback;

  Subscription listen_to_all(Callback callback) { return all_.add(0, std::move(callback)); }
  /// `subject` is the key of a pool, a field, a list or a game event, or zero for every event of that kind.
  Subscription listen(EventKind kind, std::uint64_t subject, Callback callback) {
    while (by_kind_.size() <= static_cast<std::size_t>(kind)) by_kind_.emplace_back();
    return by_kind_[static_cast<std::size_t>(kind)].add(subject, std::move(callback));
  }

  void dispatch(const Event& event) {
    if (!all_.empty()) all_.call(0, event);
    if (static_cast<std::size_t>(event.kind) >= by_kind_.size()) return;
    Listeners<Event>& listeners = by_kind_[static_cast<std::size_t>(event.kind)];
    if (listeners.empty()) return;
    if (const std::uint64_t subject = event.field_key | event.list.key() | event.message.key(); subject != 0) {
      listeners.call(subject, event);
      return;
    }
    if (event.actor.id()) listeners.call(event.actor.pool().key(), event);
    if (event.prediction.pool) listeners.call(event.prediction.pool.key(), event);
    listeners.call(0, event);
  }

 private:
  Listeners<Event> all_;
  std::deque<Listeners<Event>> by_kind_;  ///< A callback may make it grow, which moves none of them.
};

}  // namespace tidepool::detail
