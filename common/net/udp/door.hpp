// Who gets a listener's slots, when connections that are not in use hold them.
#pragma once

#include "common/net/udp/peer_slot.hpp"

namespace tidepool::detail {

/// A pending connection is given this long before it has to make way for one whose address holds as many.
inline constexpr Time kPendingGrace = std::chrono::seconds(2);

struct DoorAnswer {
  bool let_in = true;
  PeerSlot* makes_way = nullptr;  ///< To be freed first.
};

/// For a request to connect. Pending connections are those that are half open, have sent no control message, or are
/// closing; one IP address may have `per_address` of them.
DoorAnswer answer_door(std::span<PeerSlot> slots, const ENetAddress& from, enet_uint32 connect_id,
                       std::size_t per_address, Time now);

}  // namespace tidepool::detail
