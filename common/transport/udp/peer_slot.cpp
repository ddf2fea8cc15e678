#include "common/transport/udp/peer_slot.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "tidepool/result.hpp"

namespace tidepool::detail {
namespace {

void ENET_CALLBACK release_backlog(ENetPacket* packet) {
  static_cast<PeerSlot*>(packet->userData)->backlog -= backlog_cost(packet->dataLength);
}

/// The other side can configure our throttle at any time. ENet sends what is queued before it next reads, so setting
/// it for each packet leaves no gap.
void open_throttle(ENetPeer& peer) {
  peer.packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
  peer.packetThrottleLimit = ENET_PEER_PACKET_THROTTLE_SCALE;
  peer.packetThrottleDeceleration = 0;
}

}  // namespace

void PeerSlot::configure(Time timeout) const {
  constexpr enet_uint32 kNever = std::numeric_limits<enet_uint32>::max();
  enet_peer_timeout(peer, 0, kNever, kNever);
  const std::int64_t quarter_ms = std::chrono::duration_cast<std::chrono::milliseconds>(timeout).count() / 4;
  enet_peer_ping_interval(peer,
                          static_cast<enet_uint32>(std::clamp<std::int64_t>(quarter_ms, 1, ENET_PEER_PING_INTERVAL)));
  peer->mtu = std::min(peer->mtu, kMtu);
}

void PeerSlot::send(Channel channel, std::span<const std::uint8_t> bytes) {
  const bool control = channel == Channel::control;
  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(),
                                          control ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
  if (packet == nullptr) fail("out of memory for a packet");
  if (control) {
    backlog += backlog_cost(bytes.size());
    packet->userData = this;
    packet->freeCallback = release_backlog;
  }
  open_throttle(*peer);
  // ENet holds both directions to one limit, but ours is only on what this side accepts.
  const std::size_t limit = std::exchange(peer->host->maximumPacketSize, bytes.size());
  if (enet_peer_send(peer, control ? kControlChannel : kStateChannel, packet) != 0) enet_packet_destroy(packet);
  peer->host->maximumPacketSize = limit;
}

bool PeerSlot::take_heard() const { return std::exchange(peer->incomingDataTotal, 0) != 0; }

void PeerSlot::cap_backoff() const {
  const enet_uint32 cap = std::max(peer->pingInterval, peer->roundTripTime + 4 * peer->roundTripTimeVariance);
  ENetList* sent = &peer->sentReliableCommands;
  for (ENetListIterator node = enet_list_begin(sent); node != enet_list_end(sent); node = enet_list_next(node)) {
    auto* command = reinterpret_cast<ENetOutgoingCommand*>(node);
    command->roundTripTimeout = std::min(command->roundTripTimeout, cap);
  }
  peer->nextTimeout = peer->host->serviceTime;
}

}  // namespace tidepool::detail
