// The admin interface: health, metrics, the JSON API and the dashboard.
#pragma once

#include "server/launcher/admin/errands.hpp"
#include "server/launcher/reloader.hpp"

namespace tidepool::detail {

/// What admin calls use on their own threads. All must outlive the `Admin`.
struct AdminHost {
  const Log& log;
  const Reloader& reloader;
  std::span<const LevelConfig> levels;
};

class Admin {
 public:
  /// With an empty `token`, no call that needs one is allowed.
  Admin(const AdminHost& host, std::string token);
  ~Admin();

  /// Takes the flag, if it was given. Fails with `invalid_argument` or `network`.
  Result<void> listen(const std::optional<Sourced>& address);
  void after_tick(Running& running);
  /// From now on health fails, and so does whatever needs a tick.
  void stop_serving();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
