// How much one connection may send. The rates follow from the game's inputs and events, far above what the SDK sends.
#pragma once

#include "common/base/token_bucket.hpp"
#include "common/protocol/client_packet.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

struct RateLimits {
  static constexpr double kBasePackets = 2000, kBaseMessages = 100;  ///< A second.
  /// After an outage, all the reliable messages of it come at once.
  static constexpr double kMessageBurst = 8192;

  explicit RateLimits(const Manifest& manifest)
      : packets(kBasePackets + 4.0 * manifest.tick_rate * static_cast<double>(manifest.inputs.size()) +
                2 * event_rate(manifest, false)),
        messages(kBaseMessages + 2 * event_rate(manifest, true), kMessageBurst) {}

  static double event_rate(const Manifest& manifest, bool reliable) {
    double sum = 0;
    for (const EventDesc& event : manifest.events)
      sum += event.sender == Sender::client && event.reliable == reliable ? event.rate : 0;
    return sum;
  }

  TokenBucket packets;   ///< On the state channel.
  TokenBucket messages;  ///< On the control channel.
  TokenBucket mismatches{Mismatch::kPerSecond};
};

}  // namespace tidepool::detail
