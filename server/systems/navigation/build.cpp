#include "server/systems/systems.hpp"

namespace tidepool::detail {

Result<void> build_navigator(LevelConfig& /*level*/, const GameConfig& /*game*/) { return {}; }

}  // namespace tidepool::detail
