#pragma once

#include <array>

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// The sections of a game file, and the keys of its pools, that `read_combat` reads.
inline constexpr auto kCombatSections = std::to_array<std::string_view>({"stock"});
inline constexpr auto kCombatPoolKeys = std::to_array<std::string_view>({"shape", "layer", "projectile"});

/// Reads the stock rules, shapes and projectiles. `document` is the whole file, and the manifest must have been read.
void read_combat(const Setting& document, GameConfig& game);

}  // namespace tidepool::detail
