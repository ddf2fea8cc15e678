#pragma once

#include "server/config/setting.hpp"
#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Reads `[levels]`, after the manifest. Mesh files are loaded through `read`.
void read_levels(const Setting& section, const FileReader& read, GameConfig& game);
/// The `navigation` of one level.
NavigationConfig read_navigation(const Setting& section);

}  // namespace tidepool::detail
