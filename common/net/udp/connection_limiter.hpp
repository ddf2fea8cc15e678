// Decides which requests to connect get a listener's slots, so that idle connections cannot hold them all.
#pragma once

#include "common/net/udp/peer_slot.hpp"

namespace tidepool::detail {

/// A pending connection is safe for this long from eviction by an address that has about as many pending.
inline constexpr Time kPendingGrace = std::chrono::seconds(2);

struct ConnectDecision {
  bool accept = true;
  PeerSlot* evict = nullptr;  ///< A slot that must be freed first, or null.
};

/// Decides one request to connect. Pending connections are those that are half open, have sent no control message, or
/// are closing. One IP address may have `per_address` of them.
ConnectDecision decide_connect(std::span<PeerSlot> slots, const ENetAddress& from, enet_uint32 connect_id,
                               std::size_t per_address, Time now);

}  // namespace tidepool::detail
