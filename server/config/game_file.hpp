// Reads `game.toml`, section by section.
#pragma once

#include <string>

#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Reads a game file and the tables that it names. Throws a `LoadError` at the first mistake.
GameConfig read_game_file(const std::string& path, const FileReader& read);

}  // namespace tidepool::detail
