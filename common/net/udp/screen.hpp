// Looks at each datagram before ENet does, and takes out the commands that would let a peer make it hoard memory.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace tidepool::detail {

/// How many reliable commands may wait behind a missing one, besides the pieces of one message of the largest size.
inline constexpr std::size_t kMaxEarlyCommands = 768;

struct Screened {
  std::size_t size = 0;                     ///< What is left for ENet. Zero is nothing.
  std::optional<enet_uint32> connect_id{};  ///< If it asks for a new connection.
  /// A peer that has begun a message over `maximumPacketSize`. ENet would ignore that, its sender would repeat it for
  /// ever, and the control channel would stop with no event.
  const ENetPeer* oversize = nullptr;
  /// A peer that disconnects. ENet then discards those of its messages that have come and are not yet taken.
  const ENetPeer* leaving = nullptr;
  const ENetPeer* with_state = nullptr;  ///< Its sender, if it holds a state packet.
};

/// Closes up `datagram` in place. Safe on any bytes. What is taken out is not acknowledged, so it counts as lost.
Screened screen_datagram(const ENetHost& host, const ENetAddress& from, std::span<std::uint8_t> datagram);

}  // namespace tidepool::detail
