// Ticks a server in real time, and stops it.
#pragma once

#include <memory>

#include "server/launcher/flags.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

class MainLoop {
 public:
  /// Catches SIGINT and SIGTERM from now on; one that comes before `run` waits for it. Both must outlive the loop.
  MainLoop(const Flags& flags, const Log& log);
  ~MainLoop();

  /// Returns when a signal or the end of the duration has come, and the clients have been told.
  void run(Server& server);

 private:
  class Events;
  const Flags& flags_;
  const Log& log_;
  std::unique_ptr<Events> events_;
};

}  // namespace tidepool::detail
