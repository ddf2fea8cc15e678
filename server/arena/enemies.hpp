// Enemies that patrol and shoot. With no pawn near they shoot at each other, so the arena is never still.
#pragma once

#include <vector>

#include "server/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

class Enemies {
 public:
  explicit Enemies(const Game& game) : game_(game) {}

  /// Makes a patrol for each warm slot of the pool.
  void start(const tp::World& world);
  void tick(tp::World& world);

 private:
  /// Starts afresh with each enemy.
  struct Patrol {
    tp::ActorId enemy{};
    tp::Tick next_turn = 0;
    tp::Tick next_shot = 0;
    tp::Tick respawn_at = 0;
  };

  [[nodiscard]] Patrol spawn(tp::World& world) const;
  [[nodiscard]] tp::Quat choose_aim(tp::World& world, const tp::Actor& enemy) const;

  const Game& game_;
  std::vector<Patrol> patrols_;
};

}  // namespace arena
