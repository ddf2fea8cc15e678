// Pickups, the buffs that they give, and the auras that show them.
#pragma once

#include "examples/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

/// A buff is an item in its pawn's list, and lasts as long as its aura. A new buff replaces one of the same kind.
class Buffs {
 public:
  explicit Buffs(const Game& game) : game_(game) {}

  /// Fails unless each aura is an effect with a lifespan, and pawns and pickups have shapes.
  [[nodiscard]] tp::Result<void> check(const tp::Manifest& manifest) const;
  void start(tp::World& world) const;
  void tick(tp::World& world) const;

 private:
  void give(tp::World& world, const tp::Actor& pawn, const BuffPools& pools, float factor) const;
  /// Returns 1 for an actor that has no such buff.
  [[nodiscard]] float factor_of(const tp::Actor& actor, BuffKind kind) const;

  const Game& game_;
};

}  // namespace arena
