#include "common/net/udp/peer_slot.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "tidepool/result.hpp"

namespace tidepool::detail {
namespace {

/// ENet pings twice a second. After this wait a client pings ten times a second, so loss is not taken for an outage.
constexpr Time kAnswerOverdue = std::chrono::milliseconds(600), kOverduePingInterval = std::chrono::milliseconds(100);
/// A longer gap between two polls counts as this side's own stall.
constexpr Time kLongestPoll = std::chrono::milliseconds(500);

void ENET_CALLBACK release_backlog(ENetPacket* packet) {
  static_cast<PeerSlot*>(packet->userData)->backlog -= backlog_cost(packet->dataLength);
}

void ENET_CALLBACK release_buffer(ENetPacket* packet) {
  auto& buffer = *static_cast<DatagramBuffer*>(packet->userData);
  if (packet->dataLength > kFragmentBytes && --buffer.slot->large_packets == 0) buffer.slot->peer->mtu = kLeastMtu;
  buffer.home->give_back(buffer);
}

ENetPacket* make_packet(std::span<const std::uint8_t> bytes, enet_uint32 flags, void* owner,
                        ENetPacketFreeCallback release) {
  ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), flags);
  if (packet == nullptr) fail("out of memory for a packet");
  packet->userData = owner;
  packet->freeCallback = release;
  return packet;
}

ENetPacket* make_state_packet(std::span<const std::uint8_t> bytes, PeerSlot& slot, DatagramStore& datagrams) {
  DatagramBuffer& buffer = datagrams.take();
  buffer.home = &datagrams;
  buffer.slot = &slot;
  if (bytes.size() > kFragmentBytes) ++slot.large_packets;
  std::ranges::copy(bytes, buffer.bytes.begin());
  return make_packet(std::span(buffer.bytes).first(bytes.size()),
                     ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_NO_ALLOCATE, &buffer, release_buffer);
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
  peer->mtu = kLeastMtu;
}

void PeerSlot::send(Channel channel, std::span<const std::uint8_t> bytes, DatagramStore& datagrams) {
  const bool control = channel == Channel::control;
  if (control) backlog += backlog_cost(bytes.size());
  ENetPacket* packet = control ? make_packet(bytes, ENET_PACKET_FLAG_RELIABLE, this, release_backlog)
                               : make_state_packet(bytes, *this, datagrams);
  open_throttle(*peer);
  // ENet holds both directions to one limit, but ours is only on what this side accepts.
  const std::size_t limit = std::exchange(peer->host->maximumPacketSize, bytes.size());
  peer->mtu = control ? kLeastMtu : kLargestMtu;  // What ENet cuts the message to fit.
  if (enet_peer_send(peer, control ? kControlChannel : kStateChannel, packet) != 0) enet_packet_destroy(packet);
  peer->host->maximumPacketSize = limit;
  peer->mtu = large_packets > 0 ? kLargestMtu : kLeastMtu;
}

void PeerSlot::drop(std::optional<enet_uint32> goodbye) const {
  // ENet's reset leaves a peer in the queue of events. Queued once more, it would keep the host looping for ever.
  if ((peer->flags & ENET_PEER_FLAG_NEEDS_DISPATCH) != 0) {
    peer->dispatchList.previous->next = peer->dispatchList.next;
    peer->dispatchList.next->previous = peer->dispatchList.previous;
    peer->flags ^= ENET_PEER_FLAG_NEEDS_DISPATCH;
  }
  if (goodbye) {
    enet_peer_disconnect_now(peer, *goodbye);
  } else {
    enet_peer_reset(peer);
  }
}

bool PeerSlot::take_heard() const { return std::exchange(peer->incomingDataTotal, 0) != 0; }

void PeerSlot::watch_answers(Time now) {
  unanswered += std::min(now - std::exchange(answers_watched, now), kLongestPoll);
  if (std::exchange(last_answer, peer->lastReceiveTime) != peer->lastReceiveTime) unanswered = {};
  if (unanswered < kAnswerOverdue || now - pinged < kOverduePingInterval) return;
  pinged = now;
  enet_peer_ping(peer);
}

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
