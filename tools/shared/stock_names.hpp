// The fields and input members that bots and the window know the meaning of.
#pragma once

#include "tidepool/controls.hpp"

namespace tidepool::apps {

/// Each is as the game's stock rules have it, or else as they would by default.
inline std::string health_field(const Manifest& manifest) {
  return manifest.alive_field.empty() ? "health" : manifest.alive_field;
}
inline MovementRule movement_of(const Manifest& manifest) {
  return movement_rule(manifest).value_or(MovementRule{.jump = "jump"});
}
inline ShootingRule shooting_of(const Manifest& manifest) { return shooting_rule(manifest).value_or(ShootingRule()); }

/// Null unless a pawn's step fires from that pool.
inline const ProjectileDesc* projectile_of(const Manifest& manifest, const std::string& pool) {
  const auto found = std::ranges::find(manifest.projectiles, pool, &ProjectileDesc::pool);
  return found != manifest.projectiles.end() ? &*found : nullptr;
}

}  // namespace tidepool::apps
