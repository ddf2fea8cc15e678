// Ticks a server in real time, and stops it.
#pragma once

#include <memory>

#include "common/base/rate_limited_log.hpp"
#include "server/host/admin/admin.hpp"
#include "server/host/agones/agones.hpp"

namespace tidepool::detail {

class MainLoop {
 public:
  /// Catches SIGINT, SIGTERM and SIGHUP from now on; a SIGHUP that comes before `run` waits for it. All three must
  /// outlive the loop.
  MainLoop(const Flags& flags, const Log& log, Reloader& reloader);
  ~MainLoop();

  /// Runs `load`, which may take long and cannot be interrupted. So SIGINT or SIGTERM meanwhile ends the process.
  void start_up(Admin& admin, const std::function<void()>& load);
  /// Returns when a signal, or the end of the duration, of a drain or of the pod's match, has come, and the clients
  /// have been told.
  void run(Server& server, Admin& admin, Agones& agones);
  /// After `run`, for a server under Agones.
  void await_end(Server& server, Agones& agones);

 private:
  class Events;

  /// Runs `work`, which may call the game's code, and logs an exception from that code. The match goes on.
  void run_rules(const std::function<void()>& work);
  /// Gives the reason to stop.
  std::string tick_on(Running& running, Admin& admin, Agones& agones);

  const Flags& flags_;
  const Log& log_;
  Reloader& reloader_;
  std::unique_ptr<Events> events_;
  std::function<void(std::string_view)> log_error_ = [this](std::string_view line) {
    log_.write(LogLevel::error, line);
  };
  RateLimitedLog exception_log_{log_error_, /*lines_a_second=*/1, /*burst=*/10};
};

}  // namespace tidepool::detail
