// What stands still in a level and stops things, the same on the server and on clients.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "tidepool/math.hpp"
#include "tidepool/result.hpp"

namespace tidepool {

/// Triangles in the world's units and axes.
struct LevelMesh {
  std::vector<Vec3> vertices{};
  std::vector<std::array<std::uint32_t, 3>> triangles{};
  bool operator==(const LevelMesh&) const = default;
};

/// A game may replace it with its own physics.
class LevelGeometry {
 public:
  virtual ~LevelGeometry() = default;
};

}  // namespace tidepool
