// Between seconds, the caller's time and ticks.
#pragma once

#include <algorithm>

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

inline double to_seconds(Time time) { return std::chrono::duration<double>(time).count(); }
inline Time to_time(double seconds) { return std::chrono::round<Time>(std::chrono::duration<double>(seconds)); }

/// Rounded up, and at least one.
inline Tick whole_ticks(double seconds, int tick_rate) {
  // The allowance keeps 0.1 s at 30 Hz from rounding up to four ticks, even if it was a float.
  const double ticks = std::min(seconds, limits::kMaxSeconds) * tick_rate * (1 - 1e-7);
  return ticks > 1 ? static_cast<Tick>(std::ceil(ticks)) : 1;
}

}  // namespace tidepool::detail
