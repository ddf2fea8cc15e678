// Converts between seconds, `Time` and ticks.
#pragma once

#include <algorithm>
#include <cmath>

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

inline double to_seconds(Time time) { return std::chrono::duration<double>(time).count(); }

/// Safe on any number, since a server can send any tick. It clamps at about 140 years, so that a sum of two fits.
inline Time to_time(double seconds) {
  constexpr double kLongest = 4.5e9;
  if (std::isnan(seconds)) return {};
  return std::chrono::round<Time>(std::chrono::duration<double>(std::clamp(seconds, -kLongest, kLongest)));
}

/// Rounded up, and at least one.
inline Tick whole_ticks(double seconds, int tick_rate) {
  // The allowance keeps 0.1 s at 30 Hz from rounding up to four ticks, even if it was a float.
  const double ticks = std::min(seconds, limits::kMaxSeconds) * tick_rate * (1 - 1e-7);
  return ticks > 1 ? static_cast<Tick>(std::ceil(ticks)) : 1;
}

}  // namespace tidepool::detail
