// Validates and compiles a game's behaviour trees, whether they come from a file or from C++.
#pragma once

#include "gameplay/ai/tree.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Compiles each of the game's trees, in order, with the stock leaves and `own`. Also checks each pool's tree.
/// Fails with `bad_declaration`.
Result<std::vector<Tree>> compile_trees(const GameConfig& game, const Leaves& own);

}  // namespace tidepool::detail
