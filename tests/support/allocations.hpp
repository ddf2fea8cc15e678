// Counts heap allocations. A program that lists allocations.cpp among its sources has its allocator replaced.
#pragma once

#include <cstddef>

namespace tidepool::testing {

std::size_t allocations_so_far();

}  // namespace tidepool::testing
