#include "examples/arena/buffs.hpp"

#include <algorithm>

#include "tidepool/combat.hpp"
#include "tidepool/effects.hpp"

namespace arena {
namespace {

/// The pool exists, since the game has been resolved.
const tp::PoolDesc& desc_of(const tp::Manifest& manifest, tp::PoolId id) {
  return *std::ranges::find(manifest.pools, id, [](const tp::PoolDesc& pool) { return tp::PoolId(pool.name); });
}

tp::Error lacks(const tp::PoolDesc& pool, const std::string& what) {
  return {tp::ErrorCode::bad_file, "the arena's buffs need pool \"" + pool.name + "\" to " + what};
}

}  // namespace

tp::Result<void> Buffs::check(const tp::Manifest& manifest) const {
  if (const auto& pawn = desc_of(manifest, game_.pawn); pawn.shape.radius <= 0) return lacks(pawn, "have a shape");
  for (const BuffPools& pools : game_.buff_pools) {
    const tp::PoolDesc& pickup = desc_of(manifest, pools.pickup);
    const tp::PoolDesc& aura = desc_of(manifest, pools.aura);
    if (pickup.shape.radius <= 0) return lacks(pickup, "have a shape");
    if (aura.kind != tp::PoolKind::effect || aura.lifespan <= 0) return lacks(aura, "be of effects with a lifespan");
  }
  return {};
}

void Buffs::start(tp::World& world) const {
  const auto adjust = [this, &world](tp::Damage& blow) {
    double amount = blow.amount * double{factor_of(blow.victim, BuffKind::shield)};
    if (const auto attacker = world.find(blow.by.actor)) amount *= factor_of(*attacker, BuffKind::rage);
    blow.amount = static_cast<int>(std::min<double>(std::round(amount), std::numeric_limits<int>::max()));
  };
  world.combat().adjust_damage(adjust).keep();
}

void Buffs::tick(tp::World& world) const {
  const auto is_live_pawn = [this, &world](tp::Actor near) {
    return near.pool() == game_.pawn && world.combat().alive(near.id());
  };
  for (const BuffPools& pools : game_.buff_pools) {
    const float reach = desc_of(world.manifest(), pools.pickup).shape.radius;
    for (const tp::Actor pickup : world.actors(pools.pickup)) {
      const auto pawn = world.queries().nearest(pickup.position(), reach, {.accept = is_live_pawn});
      if (!pawn) continue;
      give(world, *pawn, pools, pickup.get(pools.factor));
      pickup.deactivate();
    }
  }
  for (const tp::Actor pawn : world.actors(game_.pawn)) {
    const tp::ListRef<Buff> buffs = pawn.list(game_.buffs);
    for (const auto [id, buff] : buffs) {
      if (world.tick() >= buff.ends.tick) buffs.remove(id);
    }
    world.combat().set_speed_factor(pawn.id(), factor_of(pawn, BuffKind::haste));
  }
}

void Buffs::give(tp::World& world, const tp::Actor& pawn, const BuffPools& pools, float factor) const {
  const tp::ListRef<Buff> buffs = pawn.list(game_.buffs);
  for (const auto [id, buff] : buffs) {
    if (buff.kind != pools.kind) continue;
    world.deactivate(buff.aura);
    buffs.remove(id);
  }
  const double seconds = desc_of(world.manifest(), pools.aura).lifespan;
  const tp::Timestamp ends{world.tick() + std::llround(seconds * world.manifest().tick_rate)};
  // A buff works without its aura if the aura's pool is full, but an aura never shows without its buff.
  const auto aura = world.effects().spawn_attached(pools.aura, {.actor = pawn.id()}, {.owner = pawn.owner()});
  const tp::ActorId aura_id = aura ? aura->id() : tp::ActorId();
  if (!buffs.add({pools.kind, factor, ends, aura_id})) world.deactivate(aura_id);
}

float Buffs::factor_of(const tp::Actor& actor, BuffKind kind) const {
  for (const auto [id, buff] : actor.list(game_.buffs)) {
    if (buff.kind == kind) return buff.factor;
  }
  return 1;
}

}  // namespace arena
