// When a pod's match is over for want of players. It has no clock of its own.
#pragma once

#include <string>

#include "server/host/agones_options.hpp"

namespace tidepool::detail {

class IdleTimeout {
 public:
  explicit IdleTimeout(const AgonesOptions& options) : options_(options) {}

  /// Gives the reason to stop, if there is one. `allocations` is how many times the pod has been allocated so far.
  [[nodiscard]] std::optional<std::string> judge(Time now, std::uint32_t players, std::uint32_t allocations);
  /// After `judge`: whether the match is running out, so that a player who is sent here might find it gone.
  [[nodiscard]] bool ends_soon(Time now, std::uint32_t players) const;

 private:
  AgonesOptions options_;
  std::uint32_t allocations_ = 0;
  std::optional<Time> allocated_at_;
  std::optional<Time> occupied_at_;
};

}  // namespace tidepool::detail
