// The user's choices in the window. They are kept across reconnects.
#pragma once

#include "tidepool/ids.hpp"
#include "tidepool/link_faults.hpp"

namespace tidepool::view {

struct Settings {
  static constexpr float kMaxLagMs = 1000, kMaxJitterMs = 250;

  /// The simulated link, in each direction.
  float lag_ms = 0, jitter_ms = 0, loss_percent = 0;
  bool cut = false;

  bool panels = true;
  bool server_pawn = false;  ///< Draw where the server last had the pawn.
  bool free_camera = false;
  ActorId inspected{};

  [[nodiscard]] LinkFaults faults() const {
    using Milliseconds = std::chrono::duration<float, std::milli>;
    return {.delay = std::chrono::round<Time>(Milliseconds(lag_ms)),
            .jitter = std::chrono::round<Time>(Milliseconds(jitter_ms)),
            .loss = cut ? 1 : loss_percent / 100.0};
  }
};

}  // namespace tidepool::view
