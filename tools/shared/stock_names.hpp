// The fields and input members that bots and the window know the meaning of.
#pragma once

#include "tidepool/manifest.hpp"

namespace tidepool::apps {

/// Each is as the game's stock rules have it, or else as they would by default.
inline std::string health_field(const Manifest& manifest) {
  return manifest.controls.health.empty() ? "health" : manifest.controls.health;
}
inline MovementRule movement_of(const Manifest& manifest) {
  return manifest.controls.movement.value_or(MovementRule{.jump = "jump"});
}
inline ShootingRule shooting_of(const Manifest& manifest) {
  return manifest.controls.shooting.value_or(ShootingRule());
}

}  // namespace tidepool::apps
