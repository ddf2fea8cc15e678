// The results of a soak: violations, coverage counts, and measurements of memory and tick time.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tidepool/ids.hpp"
#include "tidepool/time.hpp"

namespace tidepool {

/// The kinds of check. docs/soak.md says what each demands.
enum class SoakCheck : std::uint8_t {
  lifecycle,
  convergence,
  precision,
  fresh_life,
  references,
  short_lives,
  isolation,
  cost,
  bounds,
  secrets,
  lists,
  events,
  inputs,
  play,
  connection,
  memory,
  tick_time,
};

/// The enumerator's name.
std::string_view to_string(SoakCheck check);

/// A failed check. Members that do not apply to it are empty.
struct Violation {
  SoakCheck check = SoakCheck::lifecycle;
  std::string what{};
  std::string field{};
  std::string client_value{};
  std::string server_value{};
  std::string actor{};                    ///< As `Pool[index]#generation`. It may be a player, or the world.
  std::optional<std::uint32_t> client{};  ///< Clients are numbered from 1, in the order in which they connect.
  Tick tick = 0;
  std::uint64_t seed = 0;
  std::string repeat{};  ///< The command that runs this seed again.
};

/// Returns a few printable lines.
std::string to_string(const Violation& violation);

/// Totals over all seeds. They show how much of what the soak can check a run has reached.
struct SoakCounts {
  std::uint64_t ticks = 0;
  std::uint64_t lives = 0;  ///< Entities that existed on the server.
  std::uint64_t states_compared = 0;
  std::uint64_t short_lives = 0;  ///< Activated and removed in one poll.
  std::uint64_t one_shots = 0;
  std::uint64_t secrets_seen = 0;  ///< Values of owner-only fields.
  std::uint64_t references_resolved = 0;
  std::uint64_t items = 0;
  std::uint64_t secret_items = 0;
  std::uint64_t events = 0;
  std::uint64_t client_events = 0;  ///< Of the soak's own kind, as the server got them.
  std::uint64_t inputs = 0;         ///< Of any kind, as clients sent them.
  std::uint64_t predictions = 0;
  std::uint64_t joins = 0;
  std::uint64_t render_time_joins = 0;  ///< Those of them with `Delivery::on_render_time`.
  std::uint64_t leaves = 0;             ///< Connections that ended, whatever the reason.
  std::uint64_t resumes = 0;
  std::uint64_t crashes = 0;
  std::uint64_t outages = 0;
  std::uint64_t stalls = 0;
  std::uint64_t matches = 0;  ///< Those that ended.
  std::uint64_t rebuilds = 0;
  std::uint64_t lost_packets = 0;
  std::uint64_t deferred_frames = 0;  ///< As in `ServerStats`.
  std::uint64_t converged = 0;        ///< Mirrors that were held to equality at the end.
  /// What the game's rules got wrong, or may have. The workload does these on purpose, and its share is left out.
  std::uint64_t clamped_writes = 0;
  std::uint64_t rejected_writes = 0;
  std::uint64_t refused_activations = 0;
  std::map<Cause, std::uint64_t> removals{};

  bool operator==(const SoakCounts&) const = default;
};

/// What a run in real time measured, until its link was healed.
struct SoakMeasures {
  struct Sample {
    double seconds = 0;
    double resident_mb = 0;  ///< Of the whole process: the server, its clients and the soak. Zero if it cannot be read.
    double tick_ms = 0;      ///< The mean since the last sample.
    std::uint32_t clients = 0;
  };

  std::vector<Sample> samples{};          ///< About 240 at most, evenly spaced.
  double memory_trend_mb_per_minute = 0;  ///< The slope of a line fitted to the second half of the samples.
  double peak_resident_mb = 0;
  /// Of `Server::tick` alone, by the wall clock. The percentiles are rounded up by at most 5%.
  double tick_p50_ms = 0;
  double tick_p99_ms = 0;
  double tick_max_ms = 0;
  double ticks_per_second = 0;  ///< Below the game's rate if the machine could not keep up.
};

struct SeedOutcome {
  std::uint64_t seed = 0;
  std::uint64_t fingerprint = 0;           ///< A hash of all that its clients received. A simulated seed repeats it.
  double seconds = 0;                      ///< By the wall clock.
  std::optional<Violation> violation{};    ///< A seed stops at its first violation.
  std::optional<SoakMeasures> measures{};  ///< Unset for a simulated run.
};

struct SoakReport {
  std::string game{};
  bool simulated = false;
  std::uint32_t clients = 0;
  double duration = 0;  ///< Seconds for each seed.
  std::vector<SeedOutcome> seeds{};
  SoakCounts counts{};

  /// How many seeds have a violation.
  [[nodiscard]] std::size_t failures() const;
  [[nodiscard]] bool ok() const { return failures() == 0; }
  /// The first violation as text, or nothing: `EXPECT_EQ(report->verdict(), "")`.
  [[nodiscard]] std::string verdict() const;

  /// One line of JSON: `"ok"`, the counts, the first violation and the last seed's measures.
  [[nodiscard]] std::string summary() const;
  /// The same, with every seed's outcome and samples.
  [[nodiscard]] std::string json() const;
  /// A test case for each seed.
  [[nodiscard]] std::string junit() const;
};

}  // namespace tidepool
