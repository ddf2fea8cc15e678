// How other threads get at the server: they wait, and the tick's thread does their work between two ticks.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "server/host/running.hpp"

namespace tidepool::detail {

class TickTaskQueue {
 public:
  /// With no tick for this long, the server counts as stuck.
  static constexpr Time kStuckAfter = std::chrono::seconds(2);
  /// No errand is begun once those after one tick have taken this long.
  static constexpr Time kBudget = std::chrono::milliseconds(1);

  using Work = std::function<void(Running&)>;

  /// From any other thread. False if the server is stuck or has stopped, and then `work` is never run.
  [[nodiscard]] bool run(const Work& work);
  /// The first tick is about to run, and silence counts from here.
  void open() { last_tick_ = steady_now().count(); }
  /// After each tick.
  void serve(Running& running);
  /// There will be no more ticks.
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
