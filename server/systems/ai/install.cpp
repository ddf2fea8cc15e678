#include "server/systems/systems.hpp"

namespace tidepool::detail {

Result<void> resolve_ai(GameConfig& /*game*/, Rules& /*rules*/) { return {}; }
void install_ai(WorldState& /*world*/, const GameConfig& /*game*/, Rules& /*rules*/) {}

}  // namespace tidepool::detail
