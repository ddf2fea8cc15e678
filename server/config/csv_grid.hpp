// Parses CSV and TSV tables, as Unreal's editor and spreadsheets save them.
#pragma once

#include <functional>
#include <string_view>

#include "server/config/grid.hpp"

namespace tidepool::detail {

/// How much a row looks like the header.
enum class HeaderMatch { none, partial, full };

/// Picks the separator and the header row together: the first pair that `header_match` rates highest. The header has no
/// cells if no row matches.
TextGrid read_csv_grid(std::string_view file, std::string_view text,
                       const std::function<HeaderMatch(const TextRow&)>& header_match);

}  // namespace tidepool::detail
