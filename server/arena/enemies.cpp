#include "server/arena/enemies.hpp"

#include "server/arena/bullets.hpp"
#include "server/arena/floor.hpp"

namespace arena {
namespace {

constexpr float kPatrolSpeed = 3;
constexpr float kSightRange = 12;
constexpr double kEnemyRespawnSeconds = 3;
constexpr float kLongestLegSeconds = 8;

tp::Tick next_shot(tp::World& world) { return tick_after(world, world.random().between(1, 3)); }

/// Sets off toward a random point, and gives the tick in which to turn: before it would pass that point.
tp::Tick begin_leg(tp::World& world, const tp::Actor& enemy) {
  const tp::Vec3 way = Floor(world).random_point(world.random()) - enemy.position();
  const float seconds = std::min(length(way) / kPatrolSpeed, kLongestLegSeconds);
  const auto ticks = static_cast<tp::Tick>(seconds / world.dt());
  enemy.set_velocity(ticks > 0 ? normalized(way) * kPatrolSpeed : tp::Vec3{});
  enemy.set_rotation(facing(way));
  return world.tick() + ticks;
}

}  // namespace

void Enemies::start(const tp::World& world) { patrols_.resize(world.pool_stats(game_.enemy.pool)->sleeping); }

void Enemies::tick(tp::World& world) {
  for (Patrol& patrol : patrols_) {
    if (world.tick() >= patrol.respawn_at) patrol = spawn(world);
    const std::optional<tp::Actor> enemy = world.find(patrol.enemy);
    if (!enemy) continue;
    // Put off in every tick of a life, so it counts from the last.
    patrol.respawn_at = tick_after(world, kEnemyRespawnSeconds);
    if (world.tick() >= patrol.next_turn) patrol.next_turn = begin_leg(world, *enemy);
    if (world.tick() < patrol.next_shot) continue;
    patrol.next_shot = next_shot(world);
    shoot(world, game_.enemy_bullet, *enemy, choose_aim(world, *enemy));
  }
}

Enemies::Patrol Enemies::spawn(tp::World& world) const {
  const auto enemy =
      world.activate(game_.enemy.pool, {.transform = {.position = Floor(world).random_point(world.random())}});
  return {.enemy = enemy ? enemy->id() : tp::ActorId(),
          .next_shot = next_shot(world),
          .respawn_at = tick_after(world, kEnemyRespawnSeconds)};
}

tp::Quat Enemies::choose_aim(tp::World& world, const tp::Actor& enemy) const {
  std::optional<tp::Actor> target;
  float nearest = kSightRange;
  for (const tp::Actor pawn : world.actors(game_.pawn.pool)) {
    const float distance = length(pawn.position() - enemy.position());
    if (distance >= nearest) continue;
    nearest = distance;
    target = pawn;
  }
  if (!target) target = world.find(patrols_[world.random().below(static_cast<std::uint32_t>(patrols_.size()))].enemy);
  return target && target->id() != enemy.id() ? facing(target->position() - enemy.position()) : enemy.rotation();
}

}  // namespace arena
