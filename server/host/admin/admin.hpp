// The admin interface: health, metrics, the JSON API and the dashboard.
#pragma once

#include "server/host/admin/context.hpp"

namespace tidepool::detail {

class Admin {
 public:
  /// With an empty `token`, it makes one for this run.
  Admin(const Log& log, const Reloader& reloader, std::string token);
  ~Admin();

  /// `address` is the `--admin` flag, if given. Until `start`, callers are told that the server is starting. Fails with
  /// `invalid_argument` or `network`.
  Result<void> listen(const std::optional<FlagValue>& address);
  /// That of the one match, or of the host of many. If it has stopped while a dashboard is polling, the destructor
  /// waits long enough for that to get the reason.
  [[nodiscard]] AdminContext& context();
  /// Call it just before the first tick. It logs the dashboard's link, with the run's token in it if `show_token`.
  void start(bool show_token);
  /// Removes the file of a token that it made. The destructor does too.
  void remove_token_file();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
