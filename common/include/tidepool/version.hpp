// The versions of the library and its protocol. docs/compatibility.md says what stays compatible.
#pragma once

#include <cstdint>
#include <string_view>

namespace tidepool {

/// The library's version, such as "0.1.0".
std::string_view version();

/// A client and a server connect only if they have the same.
inline constexpr std::uint16_t kProtocolVersion = 2;

}  // namespace tidepool
