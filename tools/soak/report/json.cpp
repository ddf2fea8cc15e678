// A report as JSON.
#include <nlohmann/json.hpp>

#include "tidepool/soak_report.hpp"

namespace tidepool {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value) { return std::round(value * 1000) / 1000; }

Json counts_json(const SoakCounts& counts) {
  using Count = std::pair<const char*, std::uint64_t>;
  Json json;
  for (const auto& [name, count] : {
           Count{"ticks", counts.ticks},
           Count{"lives", counts.lives},
           Count{"states_compared", counts.states_compared},
           Count{"short_lives", counts.short_lives},
           Count{"one_shots", counts.one_shots},
           Count{"secrets_seen", counts.secrets_seen},
           Count{"references_resolved", counts.references_resolved},
           Count{"items", counts.items},
           Count{"secret_items", counts.secret_items},
           Count{"events", counts.events},
           Count{"client_events", counts.client_events},
           Count{"inputs", counts.inputs},
           Count{"predictions", counts.predictions},
           Count{"joins", counts.joins},
           Count{"render_time_joins", counts.render_time_joins},
           Count{"leaves", counts.leaves},
           Count{"resumes", counts.resumes},
           Count{"crashes", counts.crashes},
           Count{"outages", counts.outages},
           Count{"stalls", counts.stalls},
           Count{"matches", counts.matches},
           Count{"rebuilds", counts.rebuilds},
           Count{"lost_packets", counts.lost_packets},
           Count{"deferred_frames", counts.deferred_frames},
           Count{"converged", counts.converged},
           Count{"clamped_writes", counts.clamped_writes},
           Count{"rejected_writes", counts.rejected_writes},
           Count{"refused_activations", counts.refused_activations},
       }) {
    json[name] = count;
  }
  // The game's own causes share a name.
  std::map<std::string, std::uint64_t> removals;
  for (const auto& [cause, count] : counts.removals) removals[std::string(to_string(cause))] += count;
  json["removals"] = removals;
  return json;
}

Json violation_json(const Violation& violation) {
  return {{"check", to_string(violation.check)},
          {"what", violation.what},
          {"seed", violation.seed},
          {"tick", violation.tick},
          {"client", violation.client ? Json(*violation.client) : Json()},
          {"actor", violation.actor},
          {"field", violation.field},
          {"client_value", violation.client_value},
          {"server_value", violation.server_value},
          {"repeat", violation.repeat}};
}

Json measures_json(const SoakMeasures& measures) {
  return {{"peak_resident_mb", rounded(measures.peak_resident_mb)},
          {"memory_trend_mb_per_minute", rounded(measures.memory_trend_mb_per_minute)},
          {"tick_p50_ms", rounded(measures.tick_p50_ms)},
          {"tick_p99_ms", rounded(measures.tick_p99_ms)},
          {"tick_max_ms", rounded(measures.tick_max_ms)},
          {"ticks_per_second", rounded(measures.ticks_per_second)}};
}

Json outcome_json(const SeedOutcome& seed) {
  // The fingerprint is text, since many readers round a number of 64 bits.
  Json json{{"seed", seed.seed},
            {"ok", !seed.violation},
            {"fingerprint", std::to_string(seed.fingerprint)},
            {"seconds", rounded(seed.seconds)}};
  if (seed.violation) json["violation"] = violation_json(*seed.violation);
  if (!seed.measures) return json;
  json["measures"] = measures_json(*seed.measures);
  Json& samples = json["samples"] = Json::array();
  for (const auto& [seconds, resident_mb, tick_ms, clients] : seed.measures->samples) {
    samples.push_back({{"seconds", rounded(seconds)},
                       {"resident_mb", rounded(resident_mb)},
                       {"tick_ms", rounded(tick_ms)},
                       {"clients", clients}});
  }
  return json;
}

Json summary_json(const SoakReport& report) {
  Json json{{"ok", report.ok()},
            {"game", report.game},
            {"simulated", report.simulated},
            {"clients", report.clients},
            {"duration", report.duration},
            {"seeds", report.seeds.size()},
            {"failures", report.failures()},
            {"counts", counts_json(report.counts)}};
  for (const SeedOutcome& seed : report.seeds) {
    if (seed.violation && !json.contains("violation")) json["violation"] = violation_json(*seed.violation);
    if (seed.measures) json["measures"] = measures_json(*seed.measures);
  }
  return json;
}

std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

std::string SoakReport::summary() const { return dumped(summary_json(*this), -1); }

std::string SoakReport::json() const {
  Json all = summary_json(*this);
  Json& outcomes = all["outcomes"] = Json::array();
  for (const SeedOutcome& seed : seeds) outcomes.push_back(outcome_json(seed));
  return dumped(all, 1) + "\n";
}

}  // namespace tidepool
