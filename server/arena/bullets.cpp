#include "server/arena/bullets.hpp"

#include <algorithm>
#include <utility>

#include "server/arena/floor.hpp"

namespace arena {
namespace {

constexpr float kBulletSpeed = 30;
constexpr float kBodyRadius = 0.6F;

/// How far along `step`, from 0 to 1, a point that starts at `from` first touches a body.
std::optional<float> sweep(tp::Vec3 from, tp::Vec3 step, tp::Vec3 body) {
  const tp::Vec3 offset = body - from;
  const float outside = dot(offset, offset) - kBodyRadius * kBodyRadius;
  if (outside <= 0) return 0.0F;
  const float toward = dot(offset, step);
  const float discriminant = toward * toward - dot(step, step) * outside;
  if (toward <= 0 || discriminant < 0) return {};
  const float share = (toward - std::sqrt(discriminant)) / dot(step, step);
  return share <= 1 ? std::optional(share) : std::nullopt;
}

}  // namespace

bool shoot(tp::World& world, const BulletKind& kind, const tp::Actor& shooter, tp::Quat aim) {
  const auto bullet = world.activate(kind.pool, {.transform = {.position = shooter.position(), .rotation = aim},
                                                 .velocity = rotate(aim, {kBulletSpeed, 0, 0}),
                                                 .owner = shooter.owner()});
  return bullet && bullet->set(kind.shooter, shooter.id());
}

void Bullets::tick(tp::World& world) {
  targets_.clear();
  for (const BodyKind& kind : {game_.pawn, game_.enemy}) {
    for (const tp::Actor body : world.actors(kind.pool)) targets_.push_back({body.position(), body, kind.health});
  }
  std::ranges::sort(targets_, {}, [](const Target& target) { return std::pair(target.position.x, target.actor.id()); });

  const Floor floor(world);
  for (const BulletKind& kind : {game_.bullet, game_.enemy_bullet}) {
    for (const tp::Actor bullet : world.actors(kind.pool)) {
      const tp::Vec3 from = bullet.position();
      const tp::Vec3 step = bullet.velocity() * world.dt();
      if (const Target* target = first_hit(from, step, bullet.get(kind.shooter))) {
        hurt(world, *target, bullet.get(kind.damage), bullet.owner());
        bullet.deactivate(kHitActor);
      } else if (floor.nearest(from + step) != from + step) {
        bullet.deactivate(kHitWall);
      }
    }
  }
}

const Bullets::Target* Bullets::first_hit(tp::Vec3 from, tp::Vec3 step, tp::ActorId shooter) const {
  const float least_x = from.x + std::min(step.x, 0.0F) - kBodyRadius;
  const float most_x = from.x + std::max(step.x, 0.0F) + kBodyRadius;
  const Target* first = nullptr;
  float first_share = 0;
  auto target = std::ranges::lower_bound(targets_, least_x, {}, [](const Target& each) { return each.position.x; });
  for (; target != targets_.end() && target->position.x <= most_x; ++target) {
    const std::optional<float> share = sweep(from, step, target->position);
    if (!share || target->actor.id() == shooter || !target->actor.active()) continue;
    if (first != nullptr && *share >= first_share) continue;
    first = &*target;
    first_share = *share;
  }
  return first;
}

void Bullets::hurt(tp::World& world, const Target& target, int damage, tp::PlayerId by) const {
  const std::int64_t left = std::int64_t{target.actor.get(target.health)} - std::max(damage, 0);
  target.actor.set(target.health, static_cast<int>(std::max<std::int64_t>(left, 0)));
  if (left > 0) return;
  target.actor.deactivate(kKilled);
  const std::optional<tp::Player> killer = world.find(by);
  if (killer && world.get(game_.match_state) == MatchState::playing) {
    killer->set(game_.score, killer->get(game_.score) + 1);
  }
}

}  // namespace arena
