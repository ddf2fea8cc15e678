#include "server/host/admin/tick_task_queue.hpp"

namespace tidepool::detail {

bool TickTaskQueue::run(const Work& work) {
  TickTask task{work};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&task);
  while (!task.done) {
    const Time left = kStuckAfter - silence();
    // A task that has started is not in the queue any more, and must be waited for.
    if ((closed_ || left <= Time::zero()) && std::erase(waiting_, &task) > 0) return false;
    changed_.wait_for(lock, left > Time::zero() ? left : kStuckAfter);
  }
  return true;
}

void TickTaskQueue::serve(RunningServer& running) {
  note_tick();
  const Time began = steady_now();
  std::unique_lock lock(mutex_);
  for (bool in_time = true; in_time && !waiting_.empty(); in_time = steady_now() - began < kBudget) {
    TickTask& task = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    task.work(running);
    lock.lock();
    task.done = true;
    changed_.notify_all();
  }
}

void TickTaskQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace tidepool::detail
