// The order of a tick, from its inputs to its last notification.
#include "server/world/placement.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::detail {

void WorldState::keep_moving(Entity& entity) {
  if (!std::exchange(entity.in_movers, true)) movers_.push_back({{&entity, entity.id}});
}

void WorldState::notify() {
  while (!notices_.empty()) {
    const auto [news, entity] = notices_.front();
    notices_.pop_front();
    if (news == News::joined) {
      call_game([this, entity = entity] { rules_.on_join(front_, Player(*entity)); });
    } else if (news == News::entered) {
      finish_entering(*entity);
    } else if (news == News::leaving) {
      finish_leaving(*entity);
    } else if (news == News::event) {
      event_queue_.deliver_next(Player(*entity));
    } else if (auto& listeners = news == News::activated ? activation_listeners_ : deactivation_listeners_;
               !listeners.empty()) {
      listeners.call(entity->pool->archetype().id.key(), Actor(*entity));
      listeners.call(PoolId().key(), Actor(*entity));
    }
  }
}

void WorldState::run_posted() {
  for (const auto& work : front_.take_posted()) call_game([&] { work(front_); });
}

void WorldState::stop_posting() {
  front_.close();
  run_posted();
}

void WorldState::move_movers() {
  const float dt = front_.dt();
  auto kept = movers_.begin();
  for (Mover mover : movers_) {
    Entity& entity = *mover.entity;
    if (entity.id != mover.id) continue;
    entity.in_movers = entity.active && entity.velocity != Vec3{};
    if (!entity.in_movers) continue;
    if (entity.born < tick_ && (!entity.driven || entity.parent != nullptr)) {
      System* steerer = entity.pushed ? entity.pool->hooks().steerer : nullptr;
      if (steerer == nullptr || !steerer->move_pushed(entity)) drift(entity, dt, mover.remainder);
    }
    *kept++ = mover;
  }
  movers_.erase(kept, movers_.end());
}

void WorldState::run_stage(void (System::*stage)()) {
  for (System* system : systems_) {
    call_game([&] { (system->*stage)(); });
    notify();
  }
}

void WorldState::run_tick() {
  if (match_due_) start_match();
  if (catalog_->input_count() > 0) {
    for (const Player player : front_.players()) {
      for (InputQueue& queue : find_player(player.id())->player->inputs) queue.take(tick_);
    }
  }
  move_movers();
  run_posted();
  notify();
  run_stage(&System::before_rules);
  call_game([this] { rules_.on_tick(front_); });
  notify();
  run_stage(&System::after_rules);
  timers_.collect(tick_);
  while (auto fired = timers_.next()) {
    if (fired->callback) {
      call_game(fired->callback);
    } else {
      deactivate(*fired->entity, Cause::expired);
    }
    notify();
  }
  run_stage(&System::after_timers);
  run_stage(&System::last_call);
  if (match_asked_) end_match();
}

void WorldState::finish_tick() {
  event_queue_.clear_letters();
  // Backwards, since the last ones are still in the cache.
  for (std::size_t i = changed_.size(); i-- > 0;) {
    if (i >= kChangesAhead) prefetch(changed_[i - kChangesAhead]);
    changed_[i]->dirty = 0;
    if (!changed_[i]->active) changed_[i] = nullptr;
  }
  // Those that have ended would put the next tick's guesses out of step.
  std::erase(changed_, nullptr);
  changed_before_.swap(changed_);
  changed_.clear();
  for (const auto& pool : pools_) pool->finish_tick(tick_, discarded_);
  ++tick_;
  discarded_.clear();
  if (std::exchange(match_ended_, false)) clear_results();
}

}  // namespace tidepool::detail
