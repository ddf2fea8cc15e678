// Games and tables for tests, written in place.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tidepool/game_config.hpp"

namespace tidepool::test {

using Files = std::map<std::string, std::string>;
using Lines = std::vector<std::string>;

/// The path of one of the sample tables.
std::string sample(const std::string& name);

Result<GameConfig> load(const std::string& path, const Files& files);
/// Loads the text as `t.csv`.
Result<GameConfig> load_table(const std::string& text);
/// Loads the text as `game.toml`, with `t.csv` beside it.
Result<GameConfig> load_toml(const std::string& text, const std::string& table = "");

/// The message of a `bad_file` error, or a description of whatever else it is.
std::string error_of(const Result<GameConfig>& game);
/// `name kind asset size lifespan` for each pool, or else the error.
Lines pools_of(const Result<GameConfig>& game);
/// The warnings, or else the error.
Lines warnings_of(const Result<GameConfig>& game);

std::string utf16(std::u16string_view text, bool big_endian);
/// `count` copies of `pattern`, each with its own number for any `@`.
std::string numbered(std::string_view pattern, int count);

}  // namespace tidepool::test
