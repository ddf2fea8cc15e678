// Filters each datagram before ENet reads it, removing the commands with which a peer could make ENet hoard memory.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace tidepool::detail {

/// How many reliable commands may wait behind a missing one, besides the pieces of one message of the largest size.
inline constexpr std::size_t kMaxEarlyCommands = 768;

struct FilterResult {
  std::size_t size = 0;                     ///< The bytes that are left for ENet, which may be zero.
  std::optional<enet_uint32> connect_id{};  ///< Set if the datagram asks for a new connection.
  /// A peer that has begun a message over `maximumPacketSize`. ENet would ignore that, its sender would repeat it for
  /// ever, and the control channel would stop with no event.
  const ENetPeer* oversize = nullptr;
  /// A peer that disconnects. ENet then discards those of its messages that have come and are not yet taken.
  const ENetPeer* leaving = nullptr;
  const ENetPeer* with_state = nullptr;  ///< Its sender, if it holds a state packet.
};

/// Compacts `datagram` in place. Safe on any bytes. A removed command is not acknowledged, so it counts as lost.
FilterResult filter_datagram(const ENetHost& host, const ENetAddress& from, std::span<std::uint8_t> datagram);

}  // namespace tidepool::detail
