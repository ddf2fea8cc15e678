// The controls of a replay, and their keys.
#pragma once

#include "tidepool/replay.hpp"

namespace tidepool::view {

void show_replay_bar(Replay& replay);

}  // namespace tidepool::view
