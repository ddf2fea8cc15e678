// The line that tells how the server has done since the line before.
#pragma once

#include <string>

#include "server/host/tick_schedule.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

/// A server's counters at one moment. All but `tick`, `actors` and `server.clients` are totals since the start.
struct Reading {
  Time at{};
  Tick tick = 0;
  std::uint64_t actors = 0;
  std::uint64_t refusals = 0;
  std::uint64_t late = 0;
  std::uint64_t dropped = 0;
  ServerStats server{};
  WorldStats world{};
};

/// Between ticks.
Reading take_reading(Server& server, const TickSchedule& schedule, Time now);

class StatusMeter {
 public:
  explicit StatusMeter(Time start) : last_{.at = start} {}

  void count_tick(Time took);
  /// When the present interval began.
  [[nodiscard]] Time since() const { return last_.at; }
  /// Describes the interval that ends with `now`, and begins the next.
  [[nodiscard]] std::string end_interval(const Reading& now);

 private:
  Reading last_;
  std::uint64_t ticks_ = 0;
  Time busy_{};
  Time worst_{};
};

}  // namespace tidepool::detail
