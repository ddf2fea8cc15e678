#include "server/systems/systems.hpp"

namespace tidepool::detail {

void install_init_states(WorldState& /*world*/) {}

}  // namespace tidepool::detail
