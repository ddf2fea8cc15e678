// The range that every transport promises for `Transport::max_datagram`.
#pragma once

#include <cstddef>

namespace tidepool::detail {

inline constexpr std::size_t kMinDatagram = 512;
/// Leaves room under a 1280-byte path, the least that tunnels give.
inline constexpr std::size_t kMaxDatagram = 1200;

}  // namespace tidepool::detail
