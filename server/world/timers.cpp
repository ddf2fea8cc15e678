#include "server/world/timers.hpp"

#include <utility>

namespace tidepool::detail {

void Timers::enqueue(Timer& timer, IntrusiveList<Timer>& queue) {
  if (timer.queue != nullptr) timer.queue->erase(timer, &Timer::in_queue);
  timer.queue = &queue;
  queue.push_back(timer, &Timer::in_queue);
}

Timer& Timers::start(Tick due, Entity* entity, std::function<void()> callback) {
  if (free_.empty()) free_.push_back(&timers_.emplace_back(Timer{.index = static_cast<std::uint32_t>(timers_.size())}));
  Timer& timer = *free_.back();
  free_.pop_back();
  timer.due = due;
  timer.entity = entity;
  timer.callback = std::move(callback);
  ++timer.uses;
  if (timer.callback) ++callback_count_;
  if (entity != nullptr && timer.callback) entity->timers.push_back(timer, &Timer::in_entity);
  if (entity != nullptr && !timer.callback) entity->timers.push_front(timer, &Timer::in_entity);
  enqueue(timer, wheel_[static_cast<std::size_t>(due) % kBuckets]);
  return timer;
}

/// Returns the callback, so that the destructors of its captures run only once the lists are consistent.
std::function<void()> Timers::release(Timer& timer) {
  timer.queue->erase(timer, &Timer::in_queue);
  timer.queue = nullptr;
  if (timer.entity != nullptr) timer.entity->timers.erase(timer, &Timer::in_entity);
  if (timer.callback) --callback_count_;
  free_.push_back(&timer);
  return std::exchange(timer.callback, nullptr);
}

void Timers::cancel_lifespan(Entity& entity) {
  if (Timer* first = entity.timers.front(); first != nullptr && !first->callback) release(*first);
}

bool Timers::cancel(TimerId id) {
  const std::uint32_t index = static_cast<std::uint32_t>(id) - 1;
  if (index >= timers_.size() || timers_[index].queue == nullptr || timers_[index].id() != id) return false;
  release(timers_[index]);
  return true;
}

void Timers::cancel_all(Entity& entity) {
  while (Timer* timer = entity.timers.front()) release(*timer);
}

void Timers::cancel_all() {
  // By index, since what a callback has captured may start timers as it is destroyed.
  for (std::size_t index = timers_.size(); index-- > 0;) {
    if (timers_[index].queue != nullptr) release(timers_[index]);
  }
}

void Timers::collect(Tick now) {
  for (Timer* timer = wheel_[static_cast<std::size_t>(now) % kBuckets].front(); timer != nullptr;) {
    Timer* const following = timer->in_queue.next;
    if (timer->due <= now) enqueue(*timer, due_);
    timer = following;
  }
}

std::optional<Timers::Fired> Timers::next() {
  Timer* timer = due_.front();
  if (timer == nullptr) return {};
  Entity* entity = timer->entity;
  return Fired{entity, release(*timer)};
}

}  // namespace tidepool::detail
