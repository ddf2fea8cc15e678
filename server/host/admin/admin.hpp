// The admin interface: health, metrics, the JSON API and the dashboard.
#pragma once

#include "server/host/admin/tick_task_queue.hpp"
#include "server/host/reloader.hpp"

namespace tidepool::detail {

/// What admin calls use on their own threads. All must outlive the `Admin`.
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

  /// Takes the flag, if it was given. Until `start`, calls are told that the server is starting. Fails with
  /// `invalid_argument` or `network`.
  Result<void> listen(const std::optional<Sourced>& address);
  /// Just before the first tick. Logs the dashboard's link, and with `show_token` a token that it made is in that.
  void start(std::span<const LevelConfig> levels, bool show_token);
  void after_tick(Running& running);
  /// From now on health fails, and so does whatever needs a tick. If a dashboard is watching, the destructor leaves it
  /// time to hear the reason.
  void stop_serving(const std::string& reason);
  /// Removes the file of a token that it made. The destructor does too.
  void remove_token_file();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
