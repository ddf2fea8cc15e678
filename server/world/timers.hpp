// A timing wheel: starting, cancelling and firing a timer each take constant time.
#pragma once

#include <array>
#include <deque>

#include "server/world/entity.hpp"

namespace tidepool::detail {

struct Timer {
  Tick due = 0;
  Entity* entity = nullptr;               ///< The entity whose end cancels it, if any.
  std::function<void()> callback{};       ///< Empty for a lifespan.
  IntrusiveList<Timer>* queue = nullptr;  ///< Null while the timer is free.
  Links<Timer> in_queue{};
  Links<Timer> in_entity{};
  std::uint32_t index = 0;
  std::uint32_t uses = 0;

  [[nodiscard]] TimerId id() const { return TimerId{std::uint64_t{uses} << 32 | (index + 1)}; }
};

class Timers {
 public:
  struct Fired {
    Entity* entity;
    std::function<void()> callback;
  };

  /// `due` must be after the present tick.
  Timer& start(Tick due, Entity* entity, std::function<void()> callback);
  void cancel_lifespan(Entity& entity);
  bool cancel(TimerId id);
  void cancel_all(Entity& entity);
  void cancel_all();

  /// Lines up the timers of this tick, in the order in which they were started. Call it for every tick.
  void collect(Tick now);
  /// Takes the next of those that has not been cancelled since.
  std::optional<Fired> next();

  /// Not counting lifespans, which their pools bound.
  [[nodiscard]] std::size_t callback_count() const { return callback_count_; }

 private:
  static constexpr std::size_t kBuckets = 4096;

  static void enqueue(Timer& timer, IntrusiveList<Timer>& queue);
  std::function<void()> release(Timer& timer);

  std::array<IntrusiveList<Timer>, kBuckets> wheel_{};
  IntrusiveList<Timer> due_;
  std::deque<Timer> timers_;
  std::vector<Timer*> free_;
  std::size_t callback_count_ = 0;
};

}  // namespace tidepool::detail
