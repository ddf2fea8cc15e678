#include "server/systems/systems.hpp"

namespace tidepool::detail {

Result<void> resolve_combat(GameConfig& /*game*/) { return {}; }
void install_combat(WorldState& /*world*/, const GameConfig& /*game*/) {}

}  // namespace tidepool::detail
