// The order of a tick, from its inputs to its last notification.
#include "server/world/world_state.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::detail {

void WorldState::notify() {
  while (!notifications_.empty()) {
    const auto [kind, entity] = notifications_.front();
    notifications_.pop_front();
    if (kind == NotificationKind::joined) {
      call_game([this, entity = entity] { rules_.on_join(api_, Player(*entity)); });
    } else if (kind == NotificationKind::entered) {
      finish_entering(*entity);
    } else if (kind == NotificationKind::leaving) {
      finish_leaving(*entity);
    } else if (kind == NotificationKind::event) {
      event_queue_.deliver_next(Player(*entity));
    } else if (auto& listeners = kind == NotificationKind::activated ? activation_listeners_ : deactivation_listeners_;
               !listeners.empty()) {
      listeners.call(entity->pool->archetype().id.key(), Actor(*entity));
      listeners.call(PoolId().key(), Actor(*entity));
    }
  }
}

void WorldState::run_posted() {
  for (const auto& work : api_.take_posted()) call_game([&] { work(api_); });
}

void WorldState::stop_posting() {
  api_.close();
  run_posted();
}

void WorldState::run_stage(SystemList::Stage stage) {
  systems_.run(stage, [this] { notify(); });
}

void WorldState::run_tick() {
  const ScopedValue busy(running_systems_, true);
  if (match_due_) start_match();
  if (catalog_->input_count() > 0) {
    for (const Player player : api_.players()) {
      for (InputQueue& queue : find_player(player.id())->player->inputs) queue.take(tick_);
    }
  }
  movers_.move(tick_, api_.dt());
  run_posted();
  notify();
  run_stage(&WorldSystem::before_steps);
  run_stage(&WorldSystem::run_steps);
  run_stage(&WorldSystem::before_rules);
  call_game([this] { rules_.on_tick(api_); });
  notify();
  run_stage(&WorldSystem::after_rules);
  timers_.collect(tick_);
  while (auto fired = timers_.next()) {
    if (fired->callback) {
      call_game(fired->callback);
    } else {
      deactivate(*fired->entity, Cause::expired);
    }
    notify();
  }
  run_stage(&WorldSystem::after_timers);
  run_stage(&WorldSystem::last_call);
  if (match_asked_) end_match();
}

void WorldState::finish_tick() {
  event_queue_.clear_outgoing();
  changes_.clear();
  for (const auto& pool : pools_) pool->finish_tick(tick_, discarded_);
  ++tick_;
  discarded_.clear();
  if (std::exchange(match_ended_, false)) clear_results();
}

}  // namespace tidepool::detail
