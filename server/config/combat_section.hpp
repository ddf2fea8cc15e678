#pragma once

#include <array>

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// The sections of a game file, and the keys of its pools, that `read_combat` reads.
inline constexpr auto kCombatSections = std::to_array<std::string_view>({"stock"});
inline constexpr auto kCombatPoolKeys = std::to_array<std::string_view>({"shape", "layer", "projectile"});

/// `document` is the whole file. The game's manifest has been read.
void read_combat(const Setting& document, GameConfig& game);

}  // namespace tidepool::detail
