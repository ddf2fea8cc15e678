// The server settings, link faults and workload that a seed picks before its run begins.
#pragma once

#include "tidepool/soak.hpp"
#include "tools/soak/model/workload.hpp"

namespace tidepool::testing {

struct SeedPlan {
  /// Changes `game` to suit. `options` must have its clients set.
  SeedPlan(std::uint64_t seed, const SoakOptions& options, GameConfig& game, Random& random);

  [[nodiscard]] LinkFaults bad_link(Random& random) const;

  /// Even seeds keep every client within the limits of budget and history, and are judged strictly. Odd ones are harsh.
  bool strict;
  bool simulated;
  /// Scales how often faults happen to one client. A simulated seed is short, so its faults come more often.
  double pace;
  bool perfect_link = false;  ///< The first client has a perfect link, and must have each tick at once.
  Workload::Options workload{};
};

}  // namespace tidepool::testing
