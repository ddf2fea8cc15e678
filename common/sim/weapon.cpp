#include "common/sim/weapon.hpp"

#include "common/base/ticks.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {
namespace {

std::int64_t rounds(const Column& ammo, const PawnSnapshot& pawn) {
  return held<std::int64_t>(ammo.codec.load(&pawn.row[ammo.offset]));
}

/// Refills the weapon when its time has come. False if there is nothing to shoot.
bool load_weapon(const ShootingRule& rule, const Column& ammo, PawnSnapshot& pawn, int tick_rate) {
  std::uint32_t& left = pawn.facts.reload;
  if (rounds(ammo, pawn) > 0 || rule.reload <= 0) {
    left = 0;
  } else if (left == 0) {
    left = static_cast<std::uint32_t>(whole_ticks(rule.reload, tick_rate));
  } else if (--left == 0) {
    pawn.row[ammo.offset] = pawn.pool->initial[ammo.offset];
  }
  return rounds(ammo, pawn) > 0;
}

}  // namespace

std::optional<Launch> step_weapon(const Catalog& catalog, const ShootingRule& rule, PawnSnapshot& pawn, bool fire,
                                  std::uint16_t input) {
  const int tick_rate = catalog.manifest().tick_rate;
  const Column* ammo = find_counter(*pawn.pool, rule.ammo);
  PawnFacts& facts = pawn.facts;
  if (facts.cooldown > 0) --facts.cooldown;
  if (!facts.alive || (ammo != nullptr && !load_weapon(rule, *ammo, pawn, tick_rate))) return {};
  const Archetype* shots = fire && facts.cooldown == 0 ? catalog.find_actor_pool(PoolId(rule.projectile)) : nullptr;
  if (shots == nullptr) return {};
  facts.cooldown = static_cast<std::uint32_t>(whole_ticks(rule.cooldown, tick_rate));
  if (ammo != nullptr) {
    ammo->codec.store(rounds(*ammo, pawn) - 1, &pawn.row[ammo->offset]);
    load_weapon(rule, *ammo, pawn, tick_rate);
  }

  const Transform body{facts.position, facts.rotation, load_vector(&pawn.row[kScaleWord])};
  const Transform muzzle =
      compose(body, catalog.socket_offset(*pawn.pool, number_of(catalog.desc(*pawn.pool).sockets, rule.socket)));
  // To the side only: most games that use the stock rules are played on a floor.
  const float stray = Random(pawn.id.bits() << 16 ^ input).between(-rule.spread, rule.spread);
  const Vec3 way = rotate(Quat::from_yaw(stray) * muzzle.rotation, {1, 0, 0});
  return Launch{.pool = shots,
                .transform = {muzzle.position, facing(way)},
                .velocity = way * catalog.manifest().controls.projectile.speed,
                .stock = true};
}

void refund_shot(const ShootingRule& rule, PawnSnapshot& pawn) {
  const Column* ammo = find_counter(*pawn.pool, rule.ammo);
  if (ammo != nullptr) ammo->codec.store(rounds(*ammo, pawn) + 1, &pawn.row[ammo->offset]);
  pawn.facts.reload = 0;
}

}  // namespace tidepool::detail
