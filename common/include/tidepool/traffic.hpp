// Bandwidth statistics for each pool.
#pragma once

#include <cstdint>
#include <string>

namespace tidepool {

/// The bytes of state about one pool and its lists, since the start. Headers, repeats and events are in no pool.
struct PoolTraffic {
  std::string pool{};  ///< `$world`, `$players`, or a name from the manifest.
  std::uint64_t bytes = 0;
};

}  // namespace tidepool
