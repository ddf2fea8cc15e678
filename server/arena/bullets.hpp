// Shots, hits and kills.
#pragma once

#include <vector>

#include "server/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

/// From where `shooter` is, and owned by its owner. False if the pool refuses.
bool shoot(tp::World& world, const BulletKind& kind, const tp::Actor& shooter, tp::Quat aim);

class Bullets {
 public:
  explicit Bullets(const Game& game) : game_(game) {}

  /// Tests the whole of each bullet's next step, so none passes through a body at any tick rate. A bullet hurts every
  /// body but its shooter. Call it after the tick's shots.
  void tick(tp::World& world);

 private:
  struct Target {
    tp::Vec3 position;
    tp::Actor actor;
    tp::Field<int> health;
  };

  [[nodiscard]] const Target* first_hit(tp::Vec3 from, tp::Vec3 step, tp::ActorId shooter) const;
  void hurt(tp::World& world, const Target& target, int damage, tp::PlayerId by) const;

  const Game& game_;
  std::vector<Target> targets_;  ///< Of this tick, in order of X.
};

}  // namespace arena
