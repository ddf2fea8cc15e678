// Every check of a spawner, for game files and C++ alike.
#pragma once

#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Fails with `bad_declaration`.
Result<void> check_spawners(const GameConfig& game);

}  // namespace tidepool::detail
