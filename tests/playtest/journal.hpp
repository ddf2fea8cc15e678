// What a client has heard and holds, as text that can be compared.
#pragma once

#include <algorithm>

#include "tidepool/client.hpp"

namespace tidepool::testing {

using Text = std::vector<std::string>;

/// Each event of the last poll with all that it says, but for news of the link.
Text events_of(const Client& client);
/// Every field, list and part of all in the mirror, and each transform at the newest tick. Sorted.
Text state_of(const Client& client);

inline Text sorted(Text lines) {
  std::ranges::sort(lines);
  return lines;
}

}  // namespace tidepool::testing
