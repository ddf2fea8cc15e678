// One run of the yardstick. tests/bench/yardstick/README.md defines each figure.
#pragma once

#include <optional>
#include <string>

#include "tidepool/result.hpp"

namespace tidepool::bench {

struct ReplayOptions {
  std::string trace{};
  double rtt_ms = 100;
  double loss = 0;
  std::uint64_t seed = 1;
  /// Bytes a second for each client. Zero lifts the budget, and unset takes the server's default.
  std::optional<std::uint32_t> budget = 0;
  std::optional<float> position_precision{};
};

struct Figures {
  double server_cpu_us_per_tick = 0;
  double bytes_per_client_tick = 0;
  std::uint64_t join_bytes = 0;  ///< Zero if the join was not complete by the end of the trace.
  double client_cpu_us_per_tick = 0;
  double fresh_share = 0;
  double max_error_m = 0;
  double max_yaw_error_deg = 0;
};

Result<Figures> replay(const ReplayOptions& options);

}  // namespace tidepool::bench
