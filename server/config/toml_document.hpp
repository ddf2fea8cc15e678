// Parses TOML into `Setting` values, so that the rest of the loader never sees the parser's types.
#pragma once

#include <string_view>

#include "server/config/setting.hpp"

namespace tidepool::detail {

/// Returns the top-level table. Its locations refer to `file`, which must outlive it.
Setting parse_toml(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
