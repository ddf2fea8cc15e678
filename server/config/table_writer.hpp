// Pools as one CSV table, which `read_pool_table` reads back and in which a spreadsheet finds nothing to run.
#pragma once

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// An asset that a table cannot hold as it is, such as one that looks like a formula, is left out.
std::string write_pool_table(std::span<const PoolDesc> pools);

}  // namespace tidepool::detail
