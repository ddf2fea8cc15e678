// Picks the positions at which one spawner puts its actors, in one level.
#pragma once

#include "gameplay/ai/terrain.hpp"
#include "tidepool/ai_config.hpp"

namespace tidepool::detail {

[[nodiscard]] bool runs_in(const SpawnerDesc& spawner, std::string_view level);

class SpawnSite {
 public:
  /// The spawner must outlive it.
  SpawnSite(const SpawnerDesc& spawner, const Terrain& terrain);

  /// Describes the spawn point or area that is off the navmesh, if there is one.
  [[nodiscard]] const std::optional<std::string>& flaw() const { return flaw_; }
  /// Returns the position for actor number `turn`, counted from zero, of a pool with that shape.
  [[nodiscard]] Vec3 position(std::size_t turn, const Shape& shape, Random& random) const;

 private:
  [[nodiscard]] std::optional<NavPoint> place_under(Vec3 point) const;
  [[nodiscard]] std::optional<NavPoint> place_in_area(Vec3 point) const;
  void survey_area();

  const SpawnerDesc* spawner_;
  Terrain terrain_;
  /// One for each spawn point, or a fallback sample of the area. Empty if the navmesh is not used.
  std::vector<NavPoint> places_;
  std::optional<std::string> flaw_;
};

}  // namespace tidepool::detail
