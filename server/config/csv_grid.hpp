// Tables of separated values, as Unreal's editor and spreadsheets save them.
#pragma once

#include <functional>
#include <string_view>

#include "server/config/grid.hpp"

namespace tidepool::detail {

/// How much a row looks like the header.
enum class Likeness { none, partial, full };

/// Finds the separator and the header together: they are the pair that `likeness` likes best, and the first of equals.
/// The header has no cells if it likes none.
TextGrid read_csv_grid(std::string_view file, std::string_view text,
                       const std::function<Likeness(const TextRow&)>& likeness);

}  // namespace tidepool::detail
