#include "tools/view/stats_history.hpp"

#include <algorithm>

namespace tidepool::view {
namespace {

void record(StatsHistory::Graph& graph, double value) {
  std::shift_left(graph.begin(), graph.end(), 1);
  graph.back() = static_cast<float>(value);
}

double in_milliseconds(Time time) { return std::chrono::duration<double, std::milli>(time).count(); }

}  // namespace

void StatsHistory::update(const Client& client, Time now) {
  if (!sampled_) sampled_ = now;
  if (now - *sampled_ < kInterval) return;
  const double seconds = in_milliseconds(now - *std::exchange(sampled_, now)) / 1000;
  const auto eased = [&](double rate, std::uint64_t count, double over) {
    return std::lerp(rate, static_cast<double>(count) / seconds, 1 - std::exp(-2 * seconds / over));
  };
  const ClientStats stats = client.stats();
  record(round_trip, in_milliseconds(stats.round_trip));
  record(jitter, in_milliseconds(stats.jitter));
  record(delay, in_milliseconds(stats.interpolation_delay));
  record(loss, stats.loss * 100);
  record(received, eased(received.back() * 1000, stats.bytes_received - before_.bytes_received, 1) / 1000);
  record(sent, eased(sent.back() * 1000, stats.bytes_sent - before_.bytes_sent, 1) / 1000);
  record(corrections, static_cast<double>(stats.corrections - before_.corrections));
  before_ = stats;
  for (const PoolTraffic& traffic : client.traffic()) {
    PoolRate& pool = traffic_[std::string(traffic.pool)];
    pool = {traffic.bytes, eased(pool.rate, traffic.bytes - std::min(pool.bytes, traffic.bytes), 2)};
  }
}

double StatsHistory::rate_of(std::string_view pool) const {
  const auto traffic = traffic_.find(pool);
  return traffic != traffic_.end() ? traffic->second.rate : 0;
}

}  // namespace tidepool::view
