// Works out when each tick is due. The caller supplies the time.
#pragma once

#include "tidepool/time.hpp"

namespace tidepool::detail {

/// Slot `n` is due at `start + n / rate`, worked out in integers each time, so no error adds up.
class TickSchedule {
 public:
  /// How many overdue ticks may follow a late one. Time beyond that is dropped, and the game slows instead.
  static constexpr std::int64_t kMaxCatchUp = 4;

  TickSchedule(Time start, int rate) : start_(start), rate_(rate) {}

  /// When the next tick is due. It is in the past while there are ticks to catch up.
  [[nodiscard]] Time deadline() const;
  /// Call it as each tick begins.
  void begin_tick(Time now);

  /// Ticks that began when the one after them was already due.
  [[nodiscard]] std::uint64_t late() const { return late_; }
  /// Slots that were given up, with no tick.
  [[nodiscard]] std::uint64_t dropped() const { return dropped_; }

 private:
  Time start_;
  std::int64_t rate_;
  std::int64_t slot_ = 0;
  std::uint64_t late_ = 0;
  std::uint64_t dropped_ = 0;
};

}  // namespace tidepool::detail
