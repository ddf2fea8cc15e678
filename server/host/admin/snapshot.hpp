// The server's figures at one moment. They are copied between ticks, and worded on another thread.
#pragma once

#include "server/host/running_server.hpp"

namespace tidepool::detail {

struct PoolSnapshot {
  PoolDesc desc{};  ///< Less its fields, lists and sockets.
  PoolStats stats{};
};

struct ClientSnapshot : ConnectionStats {
  std::string name{};
  Team team = 0;
  ActorId pawn{};
  bool entered = false;
};

struct Snapshot {
  std::string game{};
  std::string level{};
  std::uint32_t match = 0;
  int tick_rate = 0;
  Tick tick = 0;
  Time uptime{};
  std::uint64_t late_ticks = 0;
  std::uint64_t dropped_ticks = 0;
  TickMeter meter{};
  ServerStats server{};
  WorldStats world{};
  bool draining = false;
  bool recording = false;
  std::optional<Error> recording_error{};
  std::vector<SystemTime> systems{};
  std::vector<PoolSnapshot> pools{};
  std::vector<PoolTraffic> traffic{};
  std::vector<ClientSnapshot> clients{};  ///< Only if they were asked for.
};

Snapshot take_snapshot(const RunningServer& running, bool with_clients);

/// In the text format of Prometheus. `silence` is the time since the last tick.
std::string metrics_text(const Snapshot& snapshot, Time silence);

struct MatchMetrics {
  std::string name;
  Snapshot snapshot;
  Time silence;
};
/// The same for a host of at most `capacity` matches. Each match's series have its name as the label `match`.
std::string metrics_text(const std::vector<MatchMetrics>& matches, std::uint32_t capacity);

/// The pool with the size and max that its use so far calls for. docs/admin.md gives the rule.
PoolDesc advised(const PoolSnapshot& pool);

}  // namespace tidepool::detail
