// Loads the game's files again, away from the tick's thread, and hands them to the server.
#pragma once

#include <future>

#include "server/host/game_setup.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

class Reloader {
 public:
  /// All three must outlive it.
  Reloader(const Flags& flags, const LauncherOptions& options, const Log& log)
      : flags_(flags), options_(options), log_(log) {}

  /// It is safe on any thread.
  [[nodiscard]] Result<GameConfig> load() const { return load_flagged_game(flags_, options_); }
  /// Call it between ticks. It logs the outcome, also of a load that failed.
  Result<Reloaded> apply(Server& server, Result<GameConfig> game) const;

  /// Requests a reload, as for SIGHUP. Later calls of `poll` load and apply it without blocking.
  void ask() { asked_ = true; }
  void poll(Server& server);
  /// Waits for a load that is under way, and discards it.
  void abandon() { loading_ = {}; }

 private:
  const Flags& flags_;
  const LauncherOptions& options_;
  const Log& log_;
  bool asked_ = false;
  std::future<Result<GameConfig>> loading_;
};

}  // namespace tidepool::detail
