#include <CLI/CLI.hpp>
#include <cstdio>

#include "tests/bench/replay.hpp"
#include "tidepool/version.hpp"

int main(int argc, char** argv) {
  tp::bench::ReplayOptions options;
  bool default_budget = false, udp = false;
  CLI::App app("Plays a trace through the server to SDK clients, and prints what it cost as JSON.", "tidepool-bench");
  app.set_version_flag("--version", "tidepool-bench " + std::string(tp::version()));
  app.add_option("TRACE", options.trace, "A trace, such as tidepool-make-trace writes")->required();
  app.add_option("--rtt-ms", options.rtt_ms, "The link's round trip")
      ->check(CLI::Range(0.0, 10'000.0))
      ->capture_default_str();
  app.add_option("--loss", options.loss, "The fraction of packets lost each way")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  app.add_option("--burst-ms", options.burst_ms, "Lose them in outages of this mean length, instead of one by one")
      ->check(CLI::Range(0.0, 10'000.0));
  app.add_option("--seed", options.seed, "Chooses which packets are lost")->capture_default_str();
  auto* budget = app.add_option("--budget", options.budget, "Bytes a second for each client, instead of no limit");
  app.add_flag("--default-budget", default_budget, "Keep the server's default budget")->excludes(budget);
  app.add_option("--link-rate", options.link_rate, "Bytes a second that each client's link carries, instead of any");
  app.add_option("--link-queue-ms", options.link_queue_ms, "The longest that such a link queues a packet")
      ->check(CLI::Range(0.0, 60'000.0))
      ->capture_default_str();
  app.add_flag("!--no-congestion-control", options.congestion_control, "Keep the budget from following the link");
  app.add_option("--far-distance", options.far_distance, "Metres beyond which cells are sent less often");
  app.add_option("--far-interval", options.far_interval, "Seconds between their sendings")->capture_default_str();
  app.add_option("--record", options.record, "Record what the first client is sent, to this new file");
  app.add_flag("--udp", udp, "Use encrypted ENet on loopback, with the clients in a second process");
  app.add_option("--threads", options.threads, "With --udp: as for tidepool-server")
      ->check(CLI::Range(1, 64))
      ->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (default_budget) options.budget.reset();

  const auto figures = udp ? tp::bench::replay_udp(options) : tp::bench::replay(options);
  if (!figures) {
    (void)std::fprintf(stderr, "%s\n", figures.error().message.c_str());
    return figures.error().code == tp::ErrorCode::network ? 1 : 2;
  }
  // Enough digits that a single miss is not rounded away.
  std::printf(
      R"({"system": "tidepool", "server_cpu_us_per_tick": %.1f, "bytes_per_client_tick": %.1f, "join_bytes": %llu, )"
      R"("client_cpu_us_per_tick": %.1f, "fresh_share": %.12g, "max_error_m": %.6f, "max_yaw_error_deg": %.4f, )"
      R"("stalest_s": %.2f, "worst_round_trip_ms": %.0f, "server_heap_mb": %.1f)",
      figures->server_cpu_us_per_tick, figures->bytes_per_client_tick,
      static_cast<unsigned long long>(figures->join_bytes), figures->client_cpu_us_per_tick, figures->fresh_share,
      figures->max_error_m, figures->max_yaw_error_deg, figures->stalest_s, figures->worst_round_trip_ms,
      figures->server_heap_mb);
  if (const auto& wire = figures->udp) {
    std::printf(R"(, "tick_cpu_us_p50": %.1f, "tick_cpu_us_p99": %.1f, "wire_bytes_per_client_tick": %.1f, )"
                R"("peak_rss_mb": %.1f, "enet_floor_us": %.1f, "all_threads_cpu_us_p50": %.1f)",
                wire->tick_cpu_us_p50, wire->tick_cpu_us_p99, wire->wire_bytes_per_client_tick, wire->peak_rss_mb,
                wire->enet_floor_us, wire->all_threads_cpu_us_p50);
  } else {
    std::printf(R"(, "server_cpu_alone_us_per_tick": %.1f)", figures->server_cpu_alone_us_per_tick);
  }
  std::printf("}\n");
  return 0;
}
