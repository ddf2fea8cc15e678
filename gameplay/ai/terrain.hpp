// All that AI and spawners ask of a level, through its geometry and its navigator alone.
#pragma once

#include "tidepool/level_config.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

class WorldState;

/// How far above the ground an actor's position is: shapes are centred on it.
float lift_of(const Shape& shape);

class Terrain {
 public:
  /// Metres from a goal, or from an AI that has been put somewhere, to the place that stands for it.
  static constexpr float kReach = 3;

  /// Null is an open field. The level must outlive it.
  explicit Terrain(const LevelConfig* level) : level_(level) {}
  static Terrain of(const WorldState& world);

  /// Null where AI walk in straight lines.
  [[nodiscard]] Navigator* navigator() const { return level_ != nullptr ? level_->navigator.get() : nullptr; }
  [[nodiscard]] const LevelGeometry* geometry() const { return level_ != nullptr ? level_->geometry.get() : nullptr; }
  /// Whether nothing of the level is on the line.
  [[nodiscard]] bool is_clear(Vec3 from, Vec3 to) const;
  [[nodiscard]] const NavigationConfig& config() const;

  // These need a navigator.
  /// Where to stand for a point, which may be in the air.
  [[nodiscard]] std::optional<NavPoint> place_for(Vec3 point, float reach = kReach) const;
  /// A navmesh's heights are rough, and the geometry's exact.
  [[nodiscard]] Vec3 ground_at(const NavPoint& place) const;

 private:
  /// The point itself if there is no ground within `depth` of `rise` above it.
  [[nodiscard]] Vec3 dropped(Vec3 point, float rise, float depth) const;

  const LevelConfig* level_;
};

}  // namespace tidepool::detail
