// Picks a random element of a container or a range.
#pragma once

#include <optional>

#include "tidepool/random.hpp"
#include "tidepool/ranges.hpp"

namespace tidepool::testing {

/// `items` must not be empty.
template <class Items>
const auto& pick(const Items& items, Random& random) {
  return items[random.below(static_cast<std::uint32_t>(items.size()))];
}

template <class View>
std::optional<View> pick_from_range(const Range<View>& range, Random& random) {
  std::optional<View> chosen;
  std::uint32_t count = 0;
  for (const View view : range) {
    if (random.below(++count) == 0) chosen = view;
  }
  return chosen;
}

}  // namespace tidepool::testing
