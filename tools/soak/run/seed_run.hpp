// Runs one seed: faults for its duration, then a perfect link, and then a check that every mirror equals the server.
#pragma once

#include <list>

#include "tidepool/server.hpp"
#include "tools/soak/run/perf_monitor.hpp"
#include "tools/soak/run/soak_client.hpp"

namespace tidepool::testing {

class SeedRun {
 public:
  /// Called after each tick. `status` builds a line about the run, and need only be called if that is to be shown.
  using Progress = std::function<void(const std::function<std::string()>& status)>;

  /// `options` must have its clients and duration set. It and `findings` must outlive the run.
  SeedRun(GameConfig game, std::unique_ptr<Rules> rules, const SoakOptions& options, std::uint64_t seed,
          Findings& findings, Progress progress);

  /// Call it once. It stops at the first violation, which is left in the findings.
  Result<void> run();
  /// Returns nothing for a simulated run.
  [[nodiscard]] std::optional<SoakMeasures> measures() const;

 private:
  Result<void> run_with_faults();
  Result<void> admit_clients();
  Result<void> add_client();
  void converge();
  /// Describes a client that has not yet caught up on the healed link, if there is one.
  [[nodiscard]] std::optional<Violation> unsettled() const;
  /// Compares every mirror with the server. A failure is recorded only on the `last` try.
  bool try_equality(bool last);
  void disconnect_all();
  void step();
  void wait_for_tick();
  [[nodiscard]] double elapsed() const;
  [[nodiscard]] std::string status() const;
  [[nodiscard]] bool failed() const { return findings_.violation.has_value(); }

  const SoakOptions& options_;
  Findings& findings_;
  Progress progress_;
  GameConfig game_;
  Random random_;
  SeedPlan plan_;
  std::unique_ptr<Network> network_;
  SoakRules rules_;
  std::optional<Server> server_;
  RunContext run_{options_, plan_, *network_, rules_, findings_};
  std::list<SoakClient> clients_;
  std::uint32_t client_count_ = 0;
  std::int64_t steps_ = 0;
  Time began_{}, tick_due_{};  ///< By the wall clock.
  double tick_ms_ = 0;
  PerfMonitor monitor_{*options_.duration};
};

}  // namespace tidepool::testing
