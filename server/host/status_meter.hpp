// Makes the log's periodic status line, which says how the server has done since the last one.
#pragma once

#include <string>

#include "server/host/tick_schedule.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

/// A server's counters at one moment. All but `tick`, `actors` and `server.clients` are totals since the start.
struct StatusCounters {
  Time at{};
  Tick tick = 0;
  std::uint64_t actors = 0;
  std::uint64_t refusals = 0;
  std::uint64_t late = 0;
  std::uint64_t dropped = 0;
  ServerStats server{};
  WorldStats world{};
};

/// Call it between ticks.
StatusCounters read_counters(Server& server, const TickSchedule& schedule, Time now);

class StatusMeter {
 public:
  explicit StatusMeter(Time start) : last_{.at = start} {}

  void count_tick(Time took);
  /// When the present interval began.
  [[nodiscard]] Time since() const { return last_.at; }
  /// Describes the interval that ends with `now`, and begins the next.
  [[nodiscard]] std::string end_interval(const StatusCounters& now);

 private:
  StatusCounters last_;
  std::uint64_t ticks_ = 0;
  Time busy_{};
  Time worst_{};
};

}  // namespace tidepool::detail
