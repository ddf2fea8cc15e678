#pragma once

#include <array>

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// The sections of a game file, and the keys of its pools, that `read_ai` reads.
inline constexpr auto kAiSections = std::to_array<std::string_view>({"trees", "spawners"});
inline constexpr auto kAiPoolKeys = std::to_array<std::string_view>({"tree", "spacing"});

/// Reads trees and spawners. `document` is the whole file, and the game's manifest must have been read.
void read_ai(const Setting& document, GameConfig& game);

}  // namespace tidepool::detail
