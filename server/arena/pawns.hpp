// The players' pawns: spawning, walking and firing by input.
#pragma once

#include <unordered_map>

#include "server/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

class Pawns {
 public:
  explicit Pawns(const Game& game) : game_(game) {}

  void tick(tp::World& world);
  void forget(tp::PlayerId player) { controls_.erase(player); }

 private:
  /// Starts afresh with each pawn.
  struct Control {
    int magazine = 0;
    Move held{};
    tp::Tick held_until = 0;
    tp::Tick next_shot = 0;
    tp::Tick respawn_at = 0;
  };

  void spawn(tp::World& world, const tp::Player& player, Control& control) const;
  void fire(tp::World& world, const tp::Actor& pawn, Control& control) const;

  const Game& game_;
  std::unordered_map<tp::PlayerId, Control> controls_;
};

}  // namespace arena
