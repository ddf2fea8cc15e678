// Values for inputs and events that are known only from the manifest.
#pragma once

#include <vector>

#include "tidepool/client.hpp"
#include "tidepool/random.hpp"

namespace tidepool::apps {

/// One for each member, within its range. References name the client's own pawn and player.
std::vector<Value> random_values(std::span<const FieldDesc> members, const Client& client, Random& random);

}  // namespace tidepool::apps
