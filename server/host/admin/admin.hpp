// The admin interface: health, metrics, the JSON API and the dashboard.
#pragma once

#include "server/host/admin/tick_task_queue.hpp"
#include "server/host/reloader.hpp"

namespace tidepool::detail {

/// What admin routes use from their own threads. All of it must outlive the `Admin`.
struct AdminHost {
  const Log& log;
  const Reloader& reloader;
  std::span<const LevelConfig> levels;
};

class Admin {
 public:
  /// With an empty `token`, it makes one for this run.
  Admin(const Log& log, const Reloader& reloader, std::string token);
  ~Admin();

  /// `address` is the `--admin` flag, if given. Until `start`, callers are told that the server is starting. Fails with
  /// `invalid_argument` or `network`.
  Result<void> listen(const std::optional<FlagValue>& address);
  /// Call it just before the first tick. It logs the dashboard's link, with the run's token in it if `show_token`.
  void start(std::span<const LevelConfig> levels, bool show_token);
  void after_tick(RunningServer& running);
  /// From now on health checks fail, as does any call that needs a tick. If a dashboard is polling, the destructor
  /// waits long enough for it to get the reason.
  void stop_serving(const std::string& reason);
  /// Removes the file of a token that it made. The destructor does too.
  void remove_token_file();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
