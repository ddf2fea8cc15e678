// TOML text, parsed. The rest of the loader never sees the parser's types.
#pragma once

#include <string_view>

#include "server/config/setting.hpp"

namespace tidepool::detail {

/// The top table. Its places borrow `file`.
Setting parse_toml(std::string_view file, std::string_view text);

}  // namespace tidepool::detail
