// The two clocks: ticks, which count the game, and the caller's time, which drives the network.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace tidepool {

/// One step of the server. Never wraps; the first tick is 1 unless the game's settings say otherwise.
using Tick = std::int64_t;

/// A reading of a clock that never goes back, from any origin. The caller owns it, so it can be virtual.
using Time = std::chrono::nanoseconds;

/// The system's steady clock, for callers that run in real time.
inline Time steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// The value of a timestamp field: a moment of the game, the same on every side. Tick 0 means "never".
struct Timestamp {
  Tick tick = 0;
  auto operator<=>(const Timestamp&) const = default;
};

}  // namespace tidepool
