#include "tools/bots/tactics.hpp"
#include "tools/shared/stock_names.hpp"

#include <limits>
#include <utility>

namespace tidepool::apps {
namespace {

constexpr float kFightingDistance = 9;
constexpr float kFiringDistance = 20;
constexpr float kPickupDistance = 12;
constexpr float kMostAimError = 0.06F;

/// Finds the nearest of the actors passed to `consider` that no wall hides, by horizontal distance.
struct Nearest {
  Vec3 from;
  const LevelGeometry* walls;
  std::optional<ActorView> actor{};
  Vec3 way{};
  float distance = std::numeric_limits<float>::infinity();

  void consider(const ActorView& other) {
    const Vec3 offset = (other.transform().position - from) * Vec3{1, 1, 0};
    if (length(offset) >= distance || (walls != nullptr && walls->ray(from, other.transform().position))) return;
    *this = {from, walls, other, offset, length(offset)};
  }
};

bool has_health_left(const Client& client, const ActorView& actor) {
  const Value health = actor.value(health_field(*client.manifest()));
  const auto* left = std::get_if<std::int64_t>(&health);
  return left != nullptr && *left > 0;
}

/// Any AI, and the pawn of any player who is not on its team.
Nearest nearest_enemy(const Client& client, Nearest nearest) {
  for (const PoolDesc& pool : client.manifest()->pools) {
    if (pool.kind != PoolKind::ai) continue;
    for (const ActorView& actor : client.actors(PoolId(pool.name))) {
      if (actor.owner() != client.player_id() && has_health_left(client, actor)) nearest.consider(actor);
    }
  }
  const std::optional<PlayerView> self = client.find(client.player_id());
  const Team team = self ? self->team() : Team{};
  for (const PlayerView& player : client.players()) {
    if (player.id() == client.player_id() || (team != 0 && player.team() == team)) continue;
    if (const auto pawn = player.pawn(); pawn && has_health_left(client, *pawn)) nearest.consider(*pawn);
  }
  return nearest;
}

Nearest nearest_pickup(const Client& client, Nearest nearest) {
  for (const PoolDesc& pool : client.manifest()->pools) {
    if (pool.layer != "pickup") continue;
    for (const ActorView& actor : client.actors(PoolId(pool.name))) nearest.consider(actor);
  }
  return nearest;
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

void Tactics::learn_level(const Match& match) {
  if (std::exchange(mesh_, match.mesh) == match.mesh) return;
  auto walls = make_geometry(*mesh_);
  walls_ = walls ? *walls : nullptr;
}

Vec3 Tactics::around_walls(Vec3 here, Vec3 walk) const {
  constexpr float kLookAhead = 1.5F, kSteepestRamp = 0.5F;
  const std::optional<LevelHit> wall = walls_ ? walls_->ray(here, here + walk * kLookAhead) : std::nullopt;
  if (!wall || std::abs(wall->normal.z) > kSteepestRamp) return walk;
  return normalized({-wall->normal.y, wall->normal.x, 0}) * circling_;
}

Intent Tactics::decide(const Client& client, const ActorView& pawn) {
  if (--ticks_left_ <= 0) pick_new_plan(*client.manifest());
  learn_level(client.match());
  const Vec3 here = pawn.transform().position;
  Intent intent{.walk = normalized((destination_ - here) * Vec3{1, 1, 0})};
  intent.aim = heading_of(intent.walk);

  if (const Nearest enemy = nearest_enemy(client, {here, walls_.get()}); enemy.actor) {
    const Vec3 ahead = normalized(enemy.way);
    const Vec3 aside = Vec3{-ahead.y, ahead.x, 0} * circling_;
    intent.walk = normalized(ahead * ((enemy.distance - kFightingDistance) / 3) + aside);
    const std::vector<ProjectileDesc>& shots = client.manifest()->projectiles;
    const float shot_speed = shots.empty() ? ProjectileConfig().speed : shots.front().speed;
    intent.aim =
        heading_of(enemy.way + enemy.actor->velocity() * (enemy.distance / std::max(shot_speed, 1.0F))) + aim_error_;
    intent.fire = enemy.distance < kFiringDistance;
  }
  if (const Nearest pickup = nearest_pickup(client, {here, walls_.get()}); pickup.distance < kPickupDistance) {
    intent.walk = normalized(pickup.way);
  }
  intent.walk = around_walls(here, intent.walk);
  return intent;
}

}  // namespace tidepool::apps
