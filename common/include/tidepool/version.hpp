// What this build is, and what it speaks. docs/compatibility.md has the promise.
#pragma once

#include <cstdint>
#include <string_view>

namespace tidepool {

/// The library's version, such as "0.1.0".
std::string_view version();

/// The wire protocols that this build speaks. A connection uses the highest that both sides do.
inline constexpr std::uint16_t kOldestProtocol = 1;
inline constexpr std::uint16_t kNewestProtocol = 1;

}  // namespace tidepool
