#include "gameplay/ai/spawn_site.hpp"

#include <algorithm>

#include "gameplay/ai/faults.hpp"
#include "gameplay/ai/plane.hpp"

namespace tidepool::detail {
namespace {

Vec3 random_point_in(const Bounds& box, Random& random) {
  const auto& [low, high] = box;
  return {random.between(low.x, high.x), random.between(low.y, high.y), random.between(low.z, high.z)};
}

}  // namespace

bool runs_in(const SpawnerDesc& spawner, std::string_view level) {
  return spawner.levels.empty() || std::ranges::count(spawner.levels, level) > 0;
}

SpawnSite::SpawnSite(const SpawnerDesc& spawner, const Terrain& terrain) : spawner_(&spawner), terrain_(terrain) {
  if (terrain.navigator() == nullptr || !spawner.on_navmesh) return;
  if (spawner.area) {
    survey_area();
    return;
  }
  for (const Vec3 point : spawner.points.empty() ? std::vector<Vec3>(1) : spawner.points) {
    if (const auto place = place_under(point)) {
      places_.push_back(*place);
    } else if (!flaw_) {
      const auto nearest = terrain.place_for(point, 20);
      flaw_ = "at " + point_text(point) + " is off the navmesh, expected a place where an AI can stand" +
              (nearest ? ", such as " + point_text(terrain.ground_at(*nearest)) : "");
    }
  }
}

std::optional<NavPoint> SpawnSite::place_under(Vec3 point) const {
  const NavigationConfig& config = terrain_.config();
  // The navmesh stops short of walls by up to this.
  const float margin = config.agent_radius + 2 * config.cell_size;
  const auto place = terrain_.place_for(point, margin);
  // Reject the top of a low wall that contains the point.
  return place && place->position.z <= point.z + config.max_climb + config.cell_height ? place : std::nullopt;
}

std::optional<NavPoint> SpawnSite::place_in_area(Vec3 point) const {
  const auto place = place_under(point);
  if (!place || flat_distance(place->position, clamp_to(place->position, *spawner_->area)) > kArrivalSlack) return {};
  return place;
}

void SpawnSite::survey_area() {
  constexpr int kTries = 4096;
  constexpr std::size_t kEnough = 32;
  Random random(1);
  for (int i = 0; i < kTries && places_.size() < kEnough; ++i) {
    if (const auto place = place_in_area(random_point_in(*spawner_->area, random))) places_.push_back(*place);
  }
  if (places_.empty()) flaw_ = "area is off the navmesh, expected a box with floor in it where an AI can stand";
}

Vec3 SpawnSite::position(std::size_t turn, const Shape& shape, Random& random) const {
  constexpr int kTries = 8;
  const SpawnerDesc& spawner = *spawner_;
  if (places_.empty()) {
    if (spawner.area) return random_point_in(*spawner.area, random);
    const Vec3 point = spawner.points.empty() ? Vec3{} : spawner.points[turn % spawner.points.size()];
    return spawner.radius > 0 ? random_point_near(point, spawner.radius, random) : point;
  }
  const NavPoint& known = places_[turn % places_.size()];
  std::optional<NavPoint> place;
  if (spawner.radius > 0) place = terrain_.navigator()->random_point(known, spawner.radius, random);
  for (int i = 0; spawner.area && !place && i < kTries; ++i) {
    place = place_in_area(random_point_in(*spawner.area, random));
  }
  return terrain_.ground_at(place.value_or(known)) + Vec3{0, 0, lift_of(shape)};
}

}  // namespace tidepool::detail
