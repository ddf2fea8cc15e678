#include "tools/bots/tactics.hpp"
#include "tools/shared/stock_names.hpp"

#include <limits>

namespace tidepool::apps {
namespace {

constexpr float kFightingDistance = 9;
constexpr float kFiringDistance = 20;
constexpr float kPickupDistance = 12;
constexpr float kMostAimError = 0.06F;

struct Nearest {
  const Eyes::Sighting* sighting = nullptr;
  Vec3 way{};
  float distance = std::numeric_limits<float>::infinity();
};

/// The nearest by horizontal distance that is `wanted`, and that no wall hides.
Nearest nearest(const std::vector<Eyes::Sighting>& all, Vec3 from, const LevelGeometry* walls, auto wanted) {
  Nearest best;
  for (const Eyes::Sighting& other : all) {
    const Vec3 way = flat(other.position - from);
    if (dot(way, way) >= best.distance * best.distance || !wanted(other)) continue;
    if (walls == nullptr || !walls->ray(from, other.position)) best = {&other, way, length(way)};
  }
  return best;
}

float heading_of(Vec3 way) { return std::atan2(way.y, way.x); }

}  // namespace

void Tactics::pick_new_plan(const Manifest& manifest) {
  const auto& [low, high] = manifest.bounds;
  ticks_left_ = static_cast<int>(random_.between(1, 3) * static_cast<float>(manifest.tick_rate));
  destination_ = {random_.between(low.x, high.x), random_.between(low.y, high.y), 0};
  circling_ = random_.chance(0.5) ? 1 : -1;
  aim_error_ = random_.between(-kMostAimError, kMostAimError);
}

Vec3 Tactics::around_walls(const LevelGeometry* walls, Vec3 here, Vec3 walk) const {
  constexpr float kLookAhead = 1.5F, kSteepestRamp = 0.5F;
  const std::optional<LevelHit> wall = walls != nullptr ? walls->ray(here, here + walk * kLookAhead) : std::nullopt;
  if (!wall || std::abs(wall->normal.z) > kSteepestRamp) return walk;
  return normalized({-wall->normal.y, wall->normal.x, 0}) * circling_;
}

Intent Tactics::decide(const Eyes& eyes, const PlayerView& self, const ActorView& pawn) {
  const Client& client = eyes.client();
  if (--ticks_left_ <= 0) pick_new_plan(*client.manifest());
  const Vec3 here = pawn.transform().position;
  Intent intent{.walk = normalized(flat(destination_ - here))};
  intent.aim = heading_of(intent.walk);

  const auto is_enemy = [id = self.id(), team = self.team()](const Eyes::Sighting& other) {
    return other.owner != id && (team == 0 || other.team != team);
  };
  if (const Nearest enemy = nearest(eyes.fighters(), here, eyes.walls(), is_enemy); enemy.sighting != nullptr) {
    const Vec3 ahead = normalized(enemy.way);
    const Vec3 aside = Vec3{-ahead.y, ahead.x, 0} * circling_;
    intent.walk = normalized(ahead * ((enemy.distance - kFightingDistance) / 3) + aside);
    const std::vector<ProjectileDesc>& shots = client.manifest()->projectiles;
    const float shot_speed = shots.empty() ? ProjectileConfig().speed : shots.front().speed;
    intent.aim =
        heading_of(enemy.way + enemy.sighting->velocity * (enemy.distance / std::max(shot_speed, 1.0F))) + aim_error_;
    intent.fire = enemy.distance < kFiringDistance;
  }
  const Nearest pickup =
      nearest(eyes.pickups(), here, eyes.walls(), [](const Eyes::Sighting& /*any*/) { return true; });
  if (pickup.distance < kPickupDistance) intent.walk = normalized(pickup.way);
  intent.walk = around_walls(eyes.walls(), here, intent.walk);
  return intent;
}

}  // namespace tidepool::apps
