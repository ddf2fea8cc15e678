// The `mesh` of a level: a file, and the space that its numbers are in.
#pragma once

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// In the world's units and axes. It is judged against the bounds of `game`, which gets any warnings.
LevelMesh read_mesh(const Setting& section, const FileReader& read, GameConfig& game);
/// The box around a mesh that has a vertex.
Bounds box_around(const LevelMesh& mesh);

}  // namespace tidepool::detail
