// What the main thread does from the start of the server to its stop: tick the one match, or watch over many.
#pragma once

#include "server/host/admin/admin.hpp"
#include "server/host/agones/agones.hpp"
#include "server/host/launcher/signals.hpp"
#include "server/host/matches/match_host.hpp"

namespace tidepool::detail {

/// All that it refers to must outlive it.
struct MainLoop {
  /// Runs `load`, which may take long and cannot be interrupted. So SIGINT or SIGTERM meanwhile ends the process.
  void start_up(const std::function<void()>& load) const;
  /// Each runs until a signal comes, or the duration, a drain or the pod's work ends, and then stops in order. Under
  /// Agones it then waits until the pod is deleted. If the game's code does not stop, it ends the process with 1.
  void run(MatchRunner& match, Reloader& reloader, Agones& agones) const;
  void run(MatchHost& host, Agones& agones) const;

  const Flags& flags;
  const Log& log;
  Signals& signals;
  Admin& admin;

 private:
  /// Calls `step` at each `deadline`, until there is a reason to stop.
  std::string repeat(const std::function<Time()>& deadline,
                     const std::function<std::optional<std::string>(Time now)>& step) const;
  [[noreturn]] void exit_now(int code) const;
};

}  // namespace tidepool::detail
