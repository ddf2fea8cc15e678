// The sections of `game.toml`.
#pragma once

#include <string>

#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Reads a game file and the tables that it names. Throws a `Refusal` at the first fault.
GameConfig read_game_file(const std::string& path, const FileReader& read);

}  // namespace tidepool::detail
