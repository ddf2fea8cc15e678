// What stands still and stops things. Queries, projectiles, stock movement and spawning ask this and nothing else, so
// this is where walls belong. A level is now an open field, closed by the world's bounds.
#pragma once

#include <optional>

#include "tidepool/math.hpp"

namespace tidepool::detail {

/// As the world keeps positions within its bounds.
Vec3 clamp_to(Vec3 point, const Bounds& bounds);

class Level {
 public:
  struct Touch {
    double share;  ///< Of the way, from 0 to 1.
    Vec3 point;
    Vec3 normal;
  };

  explicit Level(const Bounds& bounds) : bounds_(bounds) {}

  /// Where a sphere that goes from `from` to `to` is first stopped.
  [[nodiscard]] std::optional<Touch> sweep(Vec3 from, Vec3 to, float radius) const;
  /// What is left of `velocity` when a body at `from` slides along what it meets within `seconds`.
  [[nodiscard]] Vec3 slide(Vec3 from, Vec3 velocity, float seconds) const;
  /// The nearest place where a body may be.
  [[nodiscard]] Vec3 nearest_free(Vec3 point) const { return clamp_to(point, bounds_); }

 private:
  Bounds bounds_;
};

}  // namespace tidepool::detail
