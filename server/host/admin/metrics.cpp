// A snapshot as Prometheus reads it. No label holds a player's text, so players cannot add series.
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "common/base/ticks.hpp"
#include "server/host/admin/snapshot.hpp"
#include "tidepool/version.hpp"

namespace tidepool::detail {
namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;

class Exposition {
 public:
  /// A name that ends in `_total` is a counter's.
  void add(const std::string& name, const char* help, auto value, Labels labels = {}) {
    const bool counts = name.ends_with("_total");
    prometheus::ClientMetric& metric =
        series(name, help, counts ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge, std::move(labels));
    (counts ? metric.counter.value : metric.gauge.value) = static_cast<double>(value);
  }

  void add_histogram(const std::string& name, const char* help, const TickMeter::Histogram& times, Labels labels = {}) {
    auto& out = series(name, help, prometheus::MetricType::Histogram, std::move(labels)).histogram;
    out.sample_sum = to_seconds(times.sum);
    for (std::size_t i = 0; i < times.counts.size(); ++i) {
      out.sample_count += times.counts[i];
      // The serializer adds the bucket that has no end.
      if (i < TickMeter::kBounds.size()) out.bucket.push_back({out.sample_count, TickMeter::kBounds[i]});
    }
  }

  /// Labels every later series with it.
  void set_match(const std::string& name) { match_ = name; }

  [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& series(const std::string& name, const char* help, prometheus::MetricType type,
                                   Labels labels) {
    auto family = std::ranges::find(families_, "tidepool_" + name, &prometheus::MetricFamily::name);
    if (family == families_.end()) family = families_.insert(family, {"tidepool_" + name, help, type, {}});
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    if (!match_.empty()) labels.push_back({"match", match_});
    metric.label = std::move(labels);
    return metric;
  }

  std::vector<prometheus::MetricFamily> families_;
  std::string match_;
};

void add_tick_metrics(Exposition& out, const Snapshot& now, Time silence) {
  out.add_histogram("tick_seconds", "Time that a tick took.", now.meter.whole());
  for (std::size_t phase = 0; phase < TickMeter::kPhases.size(); ++phase) {
    out.add_histogram("tick_phase_seconds", "Time that one phase of a tick took.", now.meter.phases()[phase],
                      {{"phase", TickMeter::kPhases[phase]}});
  }
  for (const auto& [system, total] : now.systems)
    out.add("system_seconds_total", "Time that a system has taken.", to_seconds(total), {{"system", system}});
  out.add("tick_rate_hertz", "Ticks a second that the game asks for.", now.tick_rate);
  out.add("last_tick_age_seconds", "Time since the last tick. If it grows, the other figures are old.",
          to_seconds(silence));
  out.add("late_ticks_total", "Ticks that began late.", now.late_ticks);
  out.add("dropped_ticks_total", "Ticks that were given up, to catch up.", now.dropped_ticks);
  out.add("matches_total", "Matches begun.", now.match);
  out.add("clamped_writes_total", "Writes that a saturating field clamped.", now.world.clamped_writes);
  out.add("rejected_writes_total", "Writes of the rules that stored nothing.", now.world.rejected_writes);
}

void add_link_metrics(Exposition& out, const Snapshot& now) {
  const ServerStats& server = now.server;
  out.add("clients", "Players that have a client.", server.clients);
  double worst = 0, sum = 0, measured = 0;
  for (const ClientSnapshot& client : now.clients) {
    worst = std::max(worst, to_seconds(client.round_trip.value_or(Time())));
    sum += to_seconds(client.round_trip.value_or(Time()));
    measured += client.round_trip ? 1 : 0;
  }
  out.add("mean_round_trip_seconds", "Mean of the clients' round trips.", sum / std::max(measured, 1.0));
  out.add("worst_round_trip_seconds", "Longest of the clients' round trips.", worst);
  out.add("sent_bytes_total", "Bytes handed to the transport.", server.bytes_sent);
  out.add("received_bytes_total", "Bytes that the transport handed over.", server.bytes_received);
  out.add("state_packets_total", "State packets sent.", server.state_packets);
  out.add("lost_packets_total", "State packets that were not acknowledged.", server.lost_packets);
  out.add("repairs_total", "Times that an array was sent again after a loss.", server.repairs);
  out.add("deferred_frames_total", "Ticks in which a client's budget left changes for later.", server.deferred_frames);
  out.add("refused_joins_total", "Clients that were turned away, for any reason.", server.refused_joins);
  out.add("resumes_total", "Sessions that moved to a new connection.", server.resumes);
  out.add("checksum_mismatches_total", "Arrays with which a client disagreed.", server.checksum_mismatches);
  out.add("rejected_packets_total", "Packets dropped as junk, changed or repeated.", server.rejected_packets);
  out.add("excess_packets_total", "Packets ignored for being over a client's rate.", server.excess_packets);
  out.add("failed_exchanges_total", "Connections closed because no keys were agreed.", server.failed_exchanges);
  out.add("lost_inputs_total", "Inputs of which no copy came.", now.world.lost_inputs);
  out.add("dropped_inputs_total", "Inputs sent faster than the server ticks.", now.world.dropped_inputs);
  out.add("dropped_events_total", "Unreliable events over a rate or a budget.", now.world.dropped_events);
}

void add_pool_metrics(Exposition& out, const Snapshot& now) {
  const auto each = [&](const char* name, const char* help, auto read) {
    for (const PoolSnapshot& pool : now.pools) out.add(name, help, read(pool), {{"pool", pool.desc.name}});
  };
  each("pool_active", "Active actors.", [](auto& pool) { return pool.stats.active; });
  each("pool_sleeping", "Slots that are ready.", [](auto& pool) { return pool.stats.sleeping; });
  each("pool_size", "Warm slots.", [](auto& pool) { return pool.desc.size; });
  each("pool_max", "The most slots.", [](auto& pool) { return pool.desc.max_slots(); });
  each("pool_high_water", "The most actors ever active together.", [](auto& pool) { return pool.stats.high_water; });
  each("pool_activations_total", "Actors activated.", [](auto& pool) { return pool.stats.activations; });
  each("pool_overflows_total", "Slots made beyond the warm ones.", [](auto& pool) { return pool.stats.overflows; });
  each("pool_refusals_total", "Activations refused.", [](auto& pool) { return pool.stats.refusals; });
  each("pool_recycled_total", "Actors deactivated to make room.", [](auto& pool) { return pool.stats.recycled; });
  for (const auto& [pool, bytes] : now.traffic)
    out.add("pool_sent_bytes_total", "Bytes of changes, for all clients in view.", bytes, {{"pool", pool}});
}

void add_match_metrics(Exposition& out, const Snapshot& snapshot, Time silence) {
  out.add("info", "The game, and the version of Tidepool.", 1,
          {{"game", snapshot.game}, {"version", std::string(version())}});
  out.add("draining", "1 while new players are refused.", snapshot.draining);
  out.add("recording", "1 while a recording is written.", snapshot.recording);
  add_tick_metrics(out, snapshot, silence);
  add_link_metrics(out, snapshot);
  add_pool_metrics(out, snapshot);
}

}  // namespace

std::string metrics_text(const Snapshot& snapshot, Time silence) {
  Exposition out;
  add_match_metrics(out, snapshot, silence);
  return out.text();
}

std::string metrics_text(const std::vector<MatchMetrics>& matches, std::uint32_t capacity) {
  Exposition out;
  out.add("hosted_matches", "Matches that this process runs.", matches.size());
  out.add("hosted_matches_max", "The most that it may run.", capacity);
  for (const auto& [name, snapshot, silence] : matches) {
    out.set_match(name);
    if (snapshot.tick_rate > 0) add_match_metrics(out, snapshot, silence);
  }
  return out.text();
}

}  // namespace tidepool::detail
