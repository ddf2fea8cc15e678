// From trees as data to trees that run. Every check of a tree is here, for game files and C++ alike.
#pragma once

#include "gameplay/ai/tree.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Each of the game's trees, in order, over the stock leaves and `own`. Also checks which pool has which.
/// Fails with `bad_declaration`.
Result<std::vector<Tree>> compile_trees(const GameConfig& game, const Leaves& own);

}  // namespace tidepool::detail
