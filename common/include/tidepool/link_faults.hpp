// A bad link, for the in-memory network and for `Client::simulate`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tidepool/time.hpp"

namespace tidepool {

/// What happens to the packets that go one way. Control messages are delayed by these faults, but still arrive once
/// and in order, as they would after being sent again.
struct LinkFaults {
  Time delay{};
  Time jitter{};           ///< Up to this much more delay, chosen for each packet.
  double loss = 0;         ///< From 0 to 1. At 1 nothing passes, and both ends time out in the end.
  double duplication = 0;  ///< The fraction of packets that arrive twice.
  double reordering = 0;   ///< The fraction of packets held back by `reorder_delay`.
  Time reorder_delay = std::chrono::milliseconds(50);
  std::uint64_t bytes_per_second = 0;               ///< Zero is unlimited. Packets queue for their turn.
  Time max_queue = std::chrono::milliseconds(250);  ///< A state packet that would queue for longer is lost.
  std::size_t mtu = 0;                              ///< A state packet with more bytes is lost. Zero is unlimited.
  /// Zero loses each packet by its own chance. Otherwise the same `loss` comes as outages of this mean length.
  Time loss_burst{};
  bool operator==(const LinkFaults&) const = default;
};

}  // namespace tidepool
