// Lets other threads use the server: each waits while the tick's thread runs its task between two ticks.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "server/host/running_server.hpp"

namespace tidepool::detail {

class TickTaskQueue {
 public:
  /// With no tick for this long, the server counts as stuck.
  static constexpr Time kStuckAfter = std::chrono::seconds(2);
  /// No further task is started once the tasks after one tick have taken this long.
  static constexpr Time kBudget = std::chrono::milliseconds(1);

  using Work = std::function<void(RunningServer&)>;

  /// Call it from any other thread. Returns false, and never runs `work`, if the server is stuck or has stopped.
  [[nodiscard]] bool run(const Work& work);
  /// Call it just before the first tick. `silence` counts from here.
  void open() { last_tick_ = steady_now().count(); }
  /// For a host of many matches, in place of `serve`.
  void note_tick() {
    open();
    has_ticked_ = true;
  }
  /// Runs the waiting tasks. Call it after each tick.
  void serve(RunningServer& running);
  /// Call it when there will be no more ticks.
  void close();

  // Safe on any thread.
  [[nodiscard]] Time silence() const { return steady_now() - Time(last_tick_); }
  [[nodiscard]] bool has_ticked() const { return has_ticked_; }
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  struct TickTask {
    const Work& work;
    bool done = false;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<TickTask*> waiting_;
  std::atomic<Time::rep> last_tick_ = steady_now().count();
  std::atomic<bool> has_ticked_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace tidepool::detail
