// Decides when a pod has had no players for so long that its match is over. The caller supplies the time.
#pragma once

#include <string>

#include "server/host/agones_options.hpp"

namespace tidepool::detail {

class IdleTimeout {
 public:
  explicit IdleTimeout(const AgonesOptions& options) : options_(options) {}

  /// Returns the reason to stop, if there is one. `allocations` is how many times the pod has been allocated so far.
  [[nodiscard]] std::optional<std::string> judge(Time now, std::uint32_t players, std::uint32_t allocations);
  /// Call it after `judge`. True if the match may be over before a player who is sent here now arrives.
  [[nodiscard]] bool ends_soon(Time now, std::uint32_t players) const;

 private:
  AgonesOptions options_;
  std::uint32_t allocations_ = 0;
  std::optional<Time> allocated_at_;
  std::optional<Time> occupied_at_;
};

}  // namespace tidepool::detail
