// A level's mesh, sorted into floors, walls and shadows for drawing from above.
#pragma once

#include "tidepool/geometry.hpp"

namespace tidepool::view {

using Face = std::array<Vec3, 3>;

struct LevelMap {
  /// Only this many triangles are kept, the largest first.
  static constexpr std::size_t kMaxFaces = 50'000;

  LevelMap() = default;
  explicit LevelMap(const LevelMesh& mesh);

  float ground = 0;  ///< The height at which most of the level's area is.
  float top = 0;
  std::vector<Face> floors{};   ///< What faces up, at or under `ground`. The lowest comes first.
  std::vector<Face> raised{};   ///< The same above it.
  std::vector<Face> shadows{};  ///< The shadows that raised faces cast on `ground`.
  std::vector<std::array<Vec3, 2>> walls{};
};

/// A convex polygon.
struct ClippedPolygon {
  std::array<Vec3, 12> corners{};
  std::size_t size = 0;
};

/// The part of a face that is over `area`. SDL's software renderer overflows on corners far outside the window.
ClippedPolygon clip(const Face& face, const Bounds& area);

}  // namespace tidepool::view
