// A running server with its schedule and timings. Only the tick's thread uses it, between two ticks.
#pragma once

#include "server/host/tick_meter.hpp"
#include "server/host/tick_schedule.hpp"

namespace tidepool::detail {

struct RunningServer {
  Server& server;
  Time started;
  bool records = false;
  TickSchedule schedule{started, server.world().manifest().tick_rate};
  TickMeter meter{};
  Time drain_until = Time::max();  ///< Counts only while the server is draining.
};

}  // namespace tidepool::detail
