// The geometry of actors' shapes.
#pragma once

#include <optional>

#include "tidepool/math.hpp"

namespace tidepool::detail {

/// All points within `radius` of an upright segment. A sphere is a capsule whose segment has no length.
struct Capsule {
  Vec3 centre{};
  float radius = 0;
  float half_line = 0;

  [[nodiscard]] Bounds box() const;
  [[nodiscard]] Vec3 nearest_on_line(Vec3 point) const;
  /// Zero from inside.
  [[nodiscard]] float distance_to(Vec3 point) const;
  /// The fraction of the way, from 0 to 1, at which a sphere that goes from `from` to `to` first touches it.
  [[nodiscard]] std::optional<double> first_touch(Vec3 from, Vec3 to, float sphere_radius) const;
};

}  // namespace tidepool::detail
