#pragma once

namespace tidepool {

struct CombatConfig {};

}  // namespace tidepool
