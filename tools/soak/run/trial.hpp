// One seed: faults for its duration, then a healed link, and then equality.
#pragma once

#include <list>

#include "tidepool/server.hpp"
#include "tools/soak/run/gauge.hpp"
#include "tools/soak/run/soak_client.hpp"

namespace tidepool::testing {

class Trial {
 public:
  /// Gets what the trial is doing, after each tick. It asks for the text only if it wants it.
  using Progress = std::function<void(const std::function<std::string()>& status)>;

  /// `options` must have its clients and duration set. It and `findings` must outlive the trial.
  Trial(GameConfig game, std::unique_ptr<Rules> rules, const SoakOptions& options, std::uint64_t seed,
        Findings& findings, Progress progress);

  /// Once. It stops at the first violation, which is left in the findings.
  Result<void> run();
  /// Unless it is simulated.
  [[nodiscard]] std::optional<SoakMeasures> measures() const;

 private:
  Result<void> endure();
  Result<void> admit_guests();
  Result<void> add_guest();
  void converge();
  /// Which client is not yet as it should be on a good link, if any is not.
  [[nodiscard]] std::optional<Violation> unsettled() const;
  /// Leaves no trace unless it passes, or it is the `last` try.
  bool try_equality(bool last);
  void part();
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
  Plan plan_;
  std::unique_ptr<Network> network_;
  SoakRules referee_;
  std::optional<Server> server_;
  Venue venue_{options_, plan_, *network_, referee_, findings_};
  std::list<SoakClient> guests_;
  std::uint32_t guest_count_ = 0;
  std::int64_t steps_ = 0;
  Time began_{}, tick_due_{};  ///< By the wall clock.
  double tick_ms_ = 0;
  Gauge gauge_{*options_.duration};
};

}  // namespace tidepool::testing
