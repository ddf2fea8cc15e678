#pragma once

#include "server/config/level_scenes.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Reads `[levels]`, after the manifest. Mesh files are loaded through `read`.
void read_levels(const Setting& section, const FileReader& read, GameConfig& game, LevelScenes& scenes);
/// A misspelt level in a header such as `[levels.yard.triggers.Lava]` makes a second level, with no geometry.
void warn_of_misspelt_levels(GameConfig& game);
/// The centre and the size of a box, from its `position` and `size`, or its `min` and `max`.
std::pair<Vec3, Vec3> read_solid_extent(const Setting& solid);
/// Reads a list of `boxes` or `ramps` into a mesh.
void read_solids(const Setting& list, void (*add)(LevelMesh&, Vec3, Vec3, Quat), LevelMesh& mesh);

/// The `navigation` of one level.
NavigationConfig read_navigation(const Setting& section);

}  // namespace tidepool::detail
