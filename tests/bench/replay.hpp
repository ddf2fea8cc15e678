// One run of the yardstick. tests/bench/yardstick/README.md defines each figure.
#pragma once

#include <optional>
#include <string>

#include "tidepool/result.hpp"
#include "tidepool/settings.hpp"

namespace tidepool::bench {

struct ReplayOptions {
  std::string trace{};
  std::string record{};  ///< A new file for what the first client is sent, or empty.
  double rtt_ms = 100;
  double loss = 0;
  double burst_ms = 0;
  std::uint64_t seed = 1;
  std::uint32_t threads = 2;  ///< Over UDP: as for the server's `--threads`.
  /// Bytes a second for each client. Zero lifts the budget, and unset takes the server's default.
  std::optional<std::uint32_t> budget = 0;
  std::optional<float> position_precision{};
  std::uint32_t pool_size = 1024;  ///< The slots that each pool is warmed with.
  std::uint64_t link_rate = 0;     ///< Bytes a second that each link carries. Zero is unlimited.
  double link_queue_ms = 250;
  bool congestion_control = true;
  float far_distance = 0;
  double far_interval = ServerSettings().far_interval;
};

/// What the clients found.
struct MirrorFigures {
  std::uint64_t join_bytes = 0;  ///< Zero if the join was not complete by the end of the trace.
  double client_cpu_us_per_tick = 0;
  double fresh_share = 0;
  double max_error_m = 0;
  double max_yaw_error_deg = 0;
  double stalest_s = 0;
};

struct UdpFigures {
  double tick_cpu_us_p50 = 0;
  double tick_cpu_us_p99 = 0;
  double all_threads_cpu_us_p50 = 0;
  double wire_bytes_per_client_tick = 0;
  double peak_rss_mb = 0;
  double enet_floor_us = 0;
};

struct Figures : MirrorFigures {
  double server_cpu_us_per_tick = 0;
  double server_cpu_alone_us_per_tick = 0;  ///< Zero over UDP.
  double bytes_per_client_tick = 0;
  double server_heap_mb = 0;
  double worst_round_trip_ms = 0;
  std::optional<UdpFigures> udp{};
};

/// Over the in-memory link.
Result<Figures> replay(const ReplayOptions& options);
/// Over encrypted ENet on loopback. It forks, so no other thread may be running.
Result<Figures> replay_udp(const ReplayOptions& options);

}  // namespace tidepool::bench
