// Catches SIGINT, SIGTERM and SIGHUP for as long as it lives, and lets the main thread sleep until one comes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tidepool/time.hpp"

namespace tidepool::detail {

class Signals {
 public:
  Signals();
  ~Signals();

  /// Sleeps until `deadline`. If SIGINT or SIGTERM has ever come, it returns at once with that as a reason to stop.
  /// Even for a deadline that has passed it looks for signals, so they are served when every tick overruns.
  std::optional<std::string> wait_until(Time deadline);
  /// Whether SIGHUP has come since the last call.
  bool take_hangup();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tidepool::detail
