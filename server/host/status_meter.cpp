#include "server/host/status_meter.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace tidepool::detail {
namespace {

double milliseconds(Time time) { return std::chrono::duration<double, std::milli>(time).count(); }

double ratio(std::uint64_t part, double whole) { return whole > 0 ? static_cast<double>(part) / whole : 0; }

}  // namespace

StatusCounters read_counters(Server& server, const TickSchedule& schedule, Time now) {
  const World& world = server.world();
  StatusCounters reading{.at = now,
                         .tick = world.tick() - 1,
                         .late = schedule.late(),
                         .dropped = schedule.dropped(),
                         .server = server.stats(),
                         .world = world.stats()};
  for (const PoolDesc& pool : world.manifest().pools) {
    const PoolStats stats = *world.pool_stats(PoolId(pool.name));
    reading.actors += stats.active;
    reading.refusals += stats.refusals;
  }
  return reading;
}

void StatusMeter::count_tick(Time took) {
  ++ticks_;
  busy_ += took;
  worst_ = std::max(worst_, took);
}

std::string StatusMeter::end_interval(const StatusCounters& now) {
  const double mean = ticks_ > 0 ? milliseconds(busy_) / static_cast<double>(ticks_) : 0;
  const double kilobytes = ratio(now.server.bytes_sent - last_.server.bytes_sent, milliseconds(now.at - last_.at));
  // A packet can be found lost in the interval after the one in which it was sent.
  const double loss = std::min(1.0, ratio(now.server.lost_packets - last_.server.lost_packets,
                                          static_cast<double>(now.server.state_packets - last_.server.state_packets)));
  std::ostringstream line;
  line << std::fixed << std::setprecision(2) << "tick " << now.tick << ": clients " << now.server.clients << ", actors "
       << now.actors << ", tick time " << mean << " ms (worst " << milliseconds(worst_) << "), sent "
       << std::setprecision(1) << kilobytes << " kB/s, loss " << loss * 100 << "%, late ticks "
       << now.late - last_.late;
  const auto mention = [&](const char* what, std::uint64_t count) {
    if (count > 0) line << ", " << what << " " << count;
  };
  mention("dropped ticks", now.dropped - last_.dropped);
  mention("rejected writes", now.world.rejected_writes - last_.world.rejected_writes);
  mention("pool refusals", now.refusals - last_.refusals);
  mention("rejected packets", now.server.rejected_packets - last_.server.rejected_packets);
  mention("failed key exchanges", now.server.failed_exchanges - last_.server.failed_exchanges);

  *this = StatusMeter(now.at);
  last_ = now;
  return line.str();
}

}  // namespace tidepool::detail
