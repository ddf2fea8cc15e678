// Static collision: the current level's geometry, and the world's bounds. Queries, projectiles, stock
// movement and spawning ask this and nothing else.
#pragma once

#include <optional>

#include "common/sim/collision/walker.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class Level {
 public:
  struct Touch : LevelHit {
    Vec3 position;  ///< Where the sphere's centre stopped. It is never beyond the surface, however it was rounded.
  };

  explicit Level(WorldState& world) : world_(world), bounds_(world.catalog().manifest().bounds) {}

  /// Null in an open field.
  [[nodiscard]] const LevelGeometry* geometry() const;
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  /// Where a sphere that goes from `from` to `to` is first stopped.
  [[nodiscard]] std::optional<Touch> sweep(Vec3 from, Vec3 to, float radius) const;
  /// Whether the geometry is between two points.
  [[nodiscard]] bool separates(Vec3 one, Vec3 other) const;
  /// The nearest place within the bounds.
  [[nodiscard]] Vec3 nearest_free(Vec3 point) const { return clamp_to(point, bounds_); }

 private:
  WorldState& world_;
  Bounds bounds_;
};

}  // namespace tidepool::detail
