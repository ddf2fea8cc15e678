// A server with no seed draws one, and a test must repeat.
#pragma once

#include "tidepool/game_config.hpp"

namespace tidepool::testing {

/// With seed 1, unless it has one.
inline GameConfig seeded(GameConfig config) {
  config.settings.seed = config.settings.seed.value_or(1);
  return config;
}

}  // namespace tidepool::testing
