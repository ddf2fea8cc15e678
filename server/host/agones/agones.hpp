// Runs the server as one pod of an Agones fleet. A separate thread talks to the sidecar, so no tick waits for it.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "server/host/agones/idle_timeout.hpp"
#include "server/host/log.hpp"

namespace tidepool::detail {

/// Does nothing if the options have no port.
class Agones {
 public:
  /// `log` must outlive it. `counter` is what it reports the count of: "players" or "matches". With `names_server`, the
  /// server takes its GameServer's name.
  Agones(const AgonesOptions& options, const char* counter, std::uint32_t capacity, bool names_server, const Log& log);
  ~Agones();

  /// True until the pod is allocated or a player comes. The game must not run meanwhile.
  [[nodiscard]] bool holds_match() const { return holds_match_; }
  /// Call it after each tick or `Server::wait`. Returns the reason to stop, if the pod's work is over.
  [[nodiscard]] std::optional<std::string> after_tick(Time now, std::uint32_t count, bool draining);
  /// The name that the server is to take, once, as soon as it is known.
  [[nodiscard]] std::optional<std::string> take_name();
  /// Call it when the server stops, for whatever reason. It starts asking Agones to delete the pod.
  void leave();
  /// After `leave`. Kubernetes may restart a container that exits first, so this waits for its SIGTERM, for a bounded
  /// time. `idle` is called in the meantime, with a time to sleep until, and says whether a signal has come.
  void await_end(const std::function<bool(Time until)>& idle);

 private:
  class Worker;
  const Log& log_;
  IdleTimeout idle_timeout_;
  std::unique_ptr<Worker> worker_;
  bool names_server_;
  bool holds_match_;
  Time left_at_{};
};

}  // namespace tidepool::detail
