// The order of the stock systems.
#include "server/world/modules.hpp"

namespace tidepool::detail {

void install_systems(WorldState& world, const GameConfig& game, Rules& rules) {
  install_levels(world, game);
  install_effects(world);
  install_combat(world, game, rules.schema());
  install_ai(world, game, rules);
  install_parts(world);
  install_init_states(world);
}

}  // namespace tidepool::detail
