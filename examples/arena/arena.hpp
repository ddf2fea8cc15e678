// The stock game. It uses only the public API, as any other game would.
#pragma once

#include "tidepool/launcher.hpp"

namespace arena {

inline constexpr const char* kEmbeddedGame = "arena/game.toml";

/// The files of examples/arena/game, as they were at build time.
tp::Result<std::string> read_embedded(const std::string& path);

/// Fails if the game lacks something that the rules need.
tp::Result<std::unique_ptr<tp::Rules>> make_rules(const tp::GameConfig& config);

}  // namespace arena
