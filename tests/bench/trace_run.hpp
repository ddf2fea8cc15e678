// The server's side of one run: it plays the trace in virtual time, over whichever link.
#pragma once

#include "tests/bench/replay.hpp"
#include "tests/bench/trace_game.hpp"
#include "tidepool/link_faults.hpp"
#include "tidepool/server.hpp"

namespace tidepool::bench {

[[nodiscard]] LinkFaults faults_of(const ReplayOptions& options);
[[nodiscard]] inline Time time_of(std::int64_t tick, const yardstick::Header& header) {
  return Time(std::chrono::seconds(tick)) / header.tick_rate;
}

class TraceRun {
 public:
  TraceRun(TraceStream trace, ReplayOptions given);
  TraceRun(const TraceRun&) = delete;
  TraceRun& operator=(const TraceRun&) = delete;
  virtual ~TraceRun() = default;

  Result<Figures> run();

 protected:
  enum class Phase : std::uint8_t { joining, warming, measured };

  virtual Result<std::unique_ptr<Transport>> listen(const TransportOptions& options) = 0;
  /// Runs one tick of `server`, which returns its microseconds, and then lets the clients poll.
  virtual double tick(Server& server, Time now, Phase phase) = 0;
  /// Returns whether all clients have joined.
  virtual Result<bool> show(Time now, Records records, Phase phase) = 0;
  virtual Result<void> finish(Figures& figures) = 0;
  [[nodiscard]] virtual std::uint32_t packet_threads() const { return 0; }

  const yardstick::Header header;
  const ReplayOptions options;
  const TraceSchema game{options.pool_size};
  TraceRules rules{game, header};

 private:
  Result<bool> step(Records records, Phase phase);
  /// To the trace's own clients, who are the first.
  [[nodiscard]] std::uint64_t bytes_sent() const;

  TraceStream trace_;
  std::optional<Server> server_;
  std::int64_t ticks_ = 0;
  Figures figures_;
};

}  // namespace tidepool::bench
