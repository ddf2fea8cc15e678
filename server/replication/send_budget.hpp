// How many bytes one client may be sent in this tick.
#pragma once

#include <algorithm>

namespace tidepool::detail {

/// Two token buckets, in bytes. A frame may overdraw them, and later ticks pay the debt.
struct SendBudget {
  /// Unspent budget is saved for this many ticks, to carry a burst.
  static constexpr double kBurstTicks = 4;
  static constexpr double kOwnFraction = 0.5;

  double total = 0;
  double own = 0;  ///< The part that the player's own pages may spend first, even while `total` is in debt.

  void refill(double bytes_per_tick) {
    total = std::min(total + bytes_per_tick, kBurstTicks * bytes_per_tick);
    own = std::min(own + kOwnFraction * bytes_per_tick, kBurstTicks * kOwnFraction * bytes_per_tick);
  }
};

}  // namespace tidepool::detail
