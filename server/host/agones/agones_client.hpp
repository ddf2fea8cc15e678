// Keeps the Agones sidecar up to date, in periodic rounds of calls. A call that fails is retried in the next round.
#pragma once

#include <atomic>
#include <map>

#include "server/host/agones/sidecar.hpp"
#include "server/host/log.hpp"

namespace tidepool::detail {

/// All that the tick thread and the Agones thread share. It has no lock, so neither waits for the other.
struct SharedPodState {
  std::atomic<std::uint64_t> ticks = 0;
  std::atomic<std::uint32_t> players = 0;  ///< Or its matches, if it hosts many.
  std::atomic<bool> no_room = false;       ///< It is draining, or about to stop for want of players.
  std::atomic<bool> leaving = false;

  // The Agones thread writes these.
  std::atomic<std::uint32_t> allocations = 0;
  std::string name{};  ///< The GameServer's. It is written once, before `named`.
  std::atomic<bool> named = false;
};

class AgonesClient {
 public:
  /// All three must outlive it.
  AgonesClient(Sidecar& sidecar, SharedPodState& shared, std::uint32_t capacity, const Log& log,
               std::string counter = "players")
      : sidecar_(sidecar), shared_(shared), capacity_(capacity), log_(log), counter_(std::move(counter)) {}

  /// Does nothing unless a tick has run since the last round. It ends early once the server is leaving.
  void make_round();
  /// Returns true if the sidecar accepted the request.
  [[nodiscard]] bool ask_for_shutdown();

 private:
  /// Returns the pod's state, or an empty string if it cannot be read.
  std::string read_state();
  void declare_ready(const std::string& state);
  void count_players(std::uint32_t players, bool no_room);
  /// Returns whether the call worked. It logs a recovery, and a failure that differs from that call's last one.
  bool worked(const std::string& call, const Result<void>& outcome);

  Sidecar& sidecar_;
  SharedPodState& shared_;
  std::uint32_t capacity_;
  const Log& log_;
  std::string counter_;
  std::uint64_t ticks_ = 0;
  PodStatus status_;
  bool ready_ = false;
  bool ready_in_doubt_ = false;  ///< A call got no answer, and may have taken effect.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> counted_;  ///< Players and capacity, as the sidecar has them.
  std::map<std::string, std::string> failures_;
};

}  // namespace tidepool::detail
