// What `tidepool-server --check` prints.
#pragma once

#include <string>

#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Everything that a game resolved to, defaults included, as indented JSON with no line end after it.
/// Only `warnings` mentions files, so the rest is equal for equal games however they were written.
std::string check_report(const GameConfig& game);

}  // namespace tidepool::detail
