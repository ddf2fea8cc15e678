// The stock shooting rule: when a pawn fires, and what leaves its muzzle.
#pragma once

#include "common/sim/snapshot.hpp"

namespace tidepool::detail {

/// What a step activates.
struct Launch {
  const Archetype* pool = nullptr;
  Transform transform{};
  Vec3 velocity{};
  std::uint32_t ordinal = 0;  ///< Among the step's launches from that pool.
  bool stock = false;         ///< The shooting rule's projectile, whose muzzle effect goes with it.
};

/// One step of the weapon. A shot's spread follows from the pawn and the input's number, so both sides know it.
/// Whatever the rule names that the game or the pawn lacks is left out.
std::optional<Launch> step_weapon(const Catalog& catalog, const ShootingRule& rule, PawnSnapshot& pawn, bool fire,
                                  std::uint16_t input);
/// Gives back the ammunition of a shot that found no slot.
void refund_shot(const ShootingRule& rule, PawnSnapshot& pawn);

}  // namespace tidepool::detail
