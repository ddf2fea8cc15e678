// Choices at random.
#pragma once

#include <optional>

#include "tidepool/random.hpp"
#include "tidepool/ranges.hpp"

namespace tidepool::testing {

/// There must be one.
template <class Items>
const auto& any_of(const Items& items, Random& random) {
  return items[random.below(static_cast<std::uint32_t>(items.size()))];
}

template <class View>
std::optional<View> any_of_range(const Range<View>& range, Random& random) {
  std::optional<View> chosen;
  std::uint32_t count = 0;
  for (const View view : range) {
    if (random.below(++count) == 0) chosen = view;
  }
  return chosen;
}

}  // namespace tidepool::testing
