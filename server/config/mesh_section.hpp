// Reads the `mesh` key of a level: an OBJ file, with its units and axes.
#pragma once

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Returns the mesh in world units and axes. It is checked against the bounds of `game`, which gets any warnings.
LevelMesh read_mesh(const Setting& section, const FileReader& read, GameConfig& game);
/// Returns the bounding box. The mesh must have a vertex.
Bounds box_around(const LevelMesh& mesh);

}  // namespace tidepool::detail
