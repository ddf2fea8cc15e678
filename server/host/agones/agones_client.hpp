// What to tell the Agones sidecar, round by round. Whatever fails is tried again in the next round.
#pragma once

#include <atomic>
#include <map>

#include "server/host/agones/sidecar.hpp"
#include "server/host/log.hpp"

namespace tidepool::detail {

/// All that the tick thread and the envoy's thread share, so neither ever waits for the other.
struct PodBoard {
  std::atomic<std::uint64_t> ticks = 0;
  std::atomic<std::uint32_t> players = 0;
  std::atomic<bool> no_room = false;  ///< It is draining, or about to stop for want of players.
  std::atomic<bool> leaving = false;

  // The envoy writes these.
  std::atomic<std::uint32_t> allocations = 0;
  std::string name{};  ///< The GameServer's. It is written once, before `named`.
  std::atomic<bool> named = false;
};

class AgonesClient {
 public:
  /// All three must outlive it.
  AgonesClient(Sidecar& sidecar, PodBoard& board, std::uint32_t capacity, const Log& log)
      : sidecar_(sidecar), board_(board), capacity_(capacity), log_(log) {}

  /// Says nothing unless a tick has run since the round before. Ends early once the server is leaving.
  void make_round();
  /// True if the sidecar took it.
  [[nodiscard]] bool ask_for_shutdown();

 private:
  /// Gives the state, or nothing if it cannot be read.
  std::string read_state();
  void declare_ready(const std::string& state);
  void count_players(std::uint32_t players, bool no_room);
  /// Logs a failure unless it repeats that call's last one, and a recovery.
  bool worked(const std::string& call, const Result<void>& outcome);

  Sidecar& sidecar_;
  PodBoard& board_;
  std::uint32_t capacity_;
  const Log& log_;
  std::uint64_t ticks_ = 0;
  PodStatus status_;
  bool ready_ = false;
  bool ready_in_doubt_ = false;  ///< A call got no answer, and may have taken effect.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> counted_;  ///< Players and capacity, as the sidecar has them.
  std::map<std::string, std::string> failures_;
};

}  // namespace tidepool::detail
