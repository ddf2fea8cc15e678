// How a server behaves as one pod of an Agones fleet.
#pragma once

#include <cstdint>
#include <optional>

#include "tidepool/time.hpp"

namespace tidepool::detail {

struct AgonesOptions {
  std::optional<std::uint16_t> port{};            ///< Of the sidecar, on loopback. Unset is no Agones.
  Time join_timeout = std::chrono::seconds(120);  ///< From an allocation to its first player. Zero is never.
  Time empty_timeout = std::chrono::seconds(15);  ///< From the last player's leaving. Zero is never.
};

}  // namespace tidepool::detail
