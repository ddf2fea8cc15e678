// What `tidepool-server --check` prints.
#pragma once

#include <string>

#include "tidepool/game_config.hpp"

namespace tidepool::detail {

/// Everything that a game resolved to, defaults included, as indented JSON with no line end after it.
/// Only `warnings` mentions files, so the rest is equal for equal games however they were written.
std::string check_report(const GameConfig& game);
/// The part of that report which clients can know, for `tidepool-ctl generate`.
std::string schema_report(const Manifest& manifest);

}  // namespace tidepool::detail
