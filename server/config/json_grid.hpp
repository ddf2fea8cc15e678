// Tables as Unreal's editor exports them to JSON: a list with an object for each row.
#pragma once

#include <string_view>

#include "server/config/grid.hpp"

namespace tidepool::detail {

/// Whether the text starts as JSON does. A title such as `[Draft] pools` does not.
bool looks_like_json(std::string_view text);

/// The header has every key of every row, in the order in which they first come.
TextGrid read_json_grid(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
