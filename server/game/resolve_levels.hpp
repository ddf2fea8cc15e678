// Checks a game's levels, and builds their geometry and navigators.
#pragma once

#include "tidepool/game_config.hpp"
#include "tidepool/world_rules.hpp"

namespace tidepool::detail {

/// `built` may be the same levels as another match has resolved them. What was built for those is then shared.
Result<void> resolve_levels(GameConfig& game, Rules& rules, std::span<const LevelConfig> built = {});
/// As `LevelConfig::digest`.
std::uint64_t digest_of(const LevelConfig& level);

}  // namespace tidepool::detail
