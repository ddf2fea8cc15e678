// Outfits: sets of parts, which the file groups by their tags.
#pragma once

#include <vector>

#include "examples/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

class Outfits {
 public:
  /// Reads an outfit for each value of the `wear` event. Fails if one has no parts, or names a socket that pawns lack.
  static tp::Result<Outfits> read(const tp::Manifest& manifest);

  /// Gives each pawn an init state, "Outfit", which is ready once the pawn has its player and its parts.
  static void start(tp::World& world, tp::PoolId pawns);
  /// The parts are added to the player, not to its pawn, so they outlast a respawn.
  void dress(tp::World& world, tp::PlayerId player, Outfit outfit) const;

 private:
  struct Piece {
    std::string part_class;
    std::string socket;
  };

  std::vector<std::vector<Piece>> outfits_;
};

}  // namespace arena
