#include "tests/bench/trace_run.hpp"

#include <malloc.h>

#include "tests/support/seeded.hpp"

namespace tidepool::bench {
namespace {

constexpr int kMostSecondsToJoin = 30;
constexpr std::int64_t kTicksBetweenRoundTrips = 8;

GameConfig config_for(const yardstick::Header& header, const ReplayOptions& options) {
  GameConfig config;
  const Vec3 corner{header.half_extent, header.half_extent, header.half_extent};
  config.manifest.tick_rate = static_cast<int>(header.tick_rate);
  config.manifest.bounds = {-corner, corner};
  config.manifest.view_radius = header.view_radius;
  config.manifest.position_precision = options.position_precision.value_or(config.manifest.position_precision);
  config.settings.max_players = header.clients + 1;
  config.settings.budget_bytes_per_second = options.budget.value_or(config.settings.budget_bytes_per_second);
  config.settings.congestion_control = options.congestion_control;
  config.settings.far_distance = options.far_distance;
  config.settings.far_interval = options.far_interval;
  return config;
}

double heap_mb() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
}

}  // namespace

LinkFaults faults_of(const ReplayOptions& options) {
  return {.delay = Time(std::llround(options.rtt_ms * 1e6 / 2)),
          .loss = options.loss,
          .bytes_per_second = options.link_rate,
          .max_queue = Time(std::llround(options.link_queue_ms * 1e6)),
          .loss_burst = Time(std::llround(options.burst_ms * 1e6))};
}

TraceRun::TraceRun(TraceStream trace, ReplayOptions given)
    : header(trace.header()), options(std::move(given)), trace_(std::move(trace)) {}

std::uint64_t TraceRun::bytes_sent() const {
  const std::vector<ConnectionStats> all = server_->connections();
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(all.size(), header.clients); ++i) bytes += all[i].bytes_sent;
  return bytes;
}

Result<bool> TraceRun::step(Records records, Phase phase) {
  const Time now = time_of(ticks_++, header);
  rules.play(records);
  const double spent = tick(*server_, now, phase);
  if (phase == Phase::measured) figures_.server_cpu_us_per_tick += spent;
  if (phase == Phase::measured && ticks_ % kTicksBetweenRoundTrips == 0) {
    const std::vector<ConnectionStats> all = server_->connections();
    for (std::size_t i = 0; i < std::min<std::size_t>(all.size(), header.clients); ++i)
      figures_.worst_round_trip_ms =
          std::max(figures_.worst_round_trip_ms,
                   all[i].round_trip.value_or(Time()) / std::chrono::duration<double, std::milli>(1));
  }
  return show(now, std::move(records), phase);
}

Result<Figures> TraceRun::run() {
  const GameConfig config = config_for(header, options);
  auto transport = listen(transport_options(config.settings));
  if (!transport) return transport.error();
  auto server = Server::create(tidepool::testing::seeded(config), rules, std::move(*transport),
                               {.packet_threads = packet_threads()});
  if (!server) return server.error();
  server_ = std::move(*server);

  for (bool seated = false; !seated;) {
    if (ticks_ > std::int64_t{kMostSecondsToJoin} * header.tick_rate)
      return Error{ErrorCode::network, "the clients could not join over this link"};
    const auto shown = step({}, Phase::joining);
    if (!shown) return shown.error();
    seated = *shown;
  }
  std::uint64_t bytes_before = 0;
  for (std::uint32_t index = 0; index < header.ticks; ++index) {
    auto records = trace_.next_tick();
    if (!records) return records.error();
    if (index == header.warmup_ticks) bytes_before = bytes_sent();
    const auto shown = step(std::move(*records), index < header.warmup_ticks ? Phase::warming : Phase::measured);
    if (!shown) return shown.error();
  }
  if (server_->stats().clients < header.clients) return Error{ErrorCode::network, "a client lost its connection"};

  const double ticks = header.ticks - header.warmup_ticks;
  figures_.server_cpu_us_per_tick /= ticks;
  figures_.bytes_per_client_tick = static_cast<double>(bytes_sent() - bytes_before) / ticks / header.clients;
  if (auto finished = finish(figures_); !finished) return finished.error();
  const double with_server = heap_mb();
  server_.reset();
  figures_.server_heap_mb = with_server - heap_mb();
  return figures_;
}

}  // namespace tidepool::bench
