// Writes pools as a CSV table that `read_pool_table` reads back, with no cell that a spreadsheet would run as a
// formula.
#pragma once

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// An asset that a table cannot hold as it is, such as one that looks like a formula, is left out.
std::string write_pool_table(std::span<const PoolDesc> pools);

}  // namespace tidepool::detail
