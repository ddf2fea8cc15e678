#include "common/net/udp/udp_transport.hpp"

#ifdef __linux__
#include <linux/sockios.h>
#include <sys/ioctl.h>
#endif

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

#include "common/net/udp/address.hpp"
#include "common/net/udp/connection_limiter.hpp"
#include "common/net/udp/datagram_filter.hpp"

namespace tidepool::detail {
namespace {

using SlotPhase = PeerSlot::Phase;

/// A peer id is a serial number above the index of its slot.
constexpr int kIndexBits = 12;
static_assert(ENET_PROTOCOL_MAXIMUM_PEER_ID < 1 << kIndexBits);
constexpr std::size_t index_of(PeerId peer) { return peer & ((1U << kIndexBits) - 1); }

/// The data of ENet's disconnect command.
constexpr enet_uint32 kGoodbye = 0;
constexpr enet_uint32 kYouFellSilent = 1;

/// The bounds of one poll. A service call reads up to 256 datagrams, but stops at a connect or an error.
constexpr int kMaxServiceCalls = 512;
constexpr std::size_t kBaseDatagrams = 4096;
constexpr std::size_t kDatagramsPerSlot = 8;

constexpr Time kWatchInterval = std::chrono::milliseconds(20);
/// When both sides close at once, ENet may never acknowledge one of the two disconnects. Once every message is
/// delivered, a slot waits no longer than this for that.
constexpr Time kPartingWait = std::chrono::milliseconds(250);
/// Room for what arrives while a lost message is sent again, beside two messages of the largest size.
constexpr std::size_t kWaitingMargin = std::size_t{1} << 20;
static_assert(kMaxEarlyCommands * kLargestMtu < kWaitingMargin,
              "when ENet is full, it refuses the missing message too");

/// Up to here, the wait for an answer is only the wait for the next ping.
constexpr Time kUsualAnswerWait = std::chrono::seconds(1);

/// When the datagram that was read last reached the socket, if the system can tell.
std::optional<std::chrono::system_clock::time_point> arrival_time([[maybe_unused]] ENetSocket socket) {
#ifdef __linux__
  if (timeval stamp{}; ioctl(socket, SIOCGSTAMP, &stamp) == 0)
    return std::chrono::sys_seconds(std::chrono::seconds(stamp.tv_sec)) + std::chrono::microseconds(stamp.tv_usec);
#endif
  return {};
}

bool readable(ENetSocket socket) {
  enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
  return enet_socket_wait(socket, &condition, 0) == 0 && (condition & ENET_SOCKET_WAIT_RECEIVE) != 0;
}

/// Frees the slot, and tells the listener unless this side closed it or it never opened.
void release(PeerSlot& slot, CloseReason reason, TransportListener& listener) {
  const SlotPhase phase = std::exchange(slot.phase, SlotPhase::free);
  if (phase == SlotPhase::open) listener.on_close(slot.id, reason);
  if (phase == SlotPhase::dialing) listener.on_close(slot.id, CloseReason::unreachable);
}

}  // namespace

UdpTransport::UdpTransport(Host host, const TransportOptions& options)
    : options_(options), slots_(host->peerCount), host_(std::move(host)) {
  host_->mtu = kLeastMtu;
  arrival_time(host_->socket);  // The first call turns the system's timestamps on.
  // Anything that fits one datagram gets through ENet, and is measured in `receive`.
  host_->maximumPacketSize = std::max<std::size_t>(options.max_message_bytes, ENET_PROTOCOL_MAXIMUM_MTU);
  host_->maximumWaitingData = 2 * host_->maximumPacketSize + kWaitingMargin;
  host_->intercept = intercept;
  if (options.max_peers_per_address != 0) host_->duplicatePeers = options.max_peers_per_address;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    slots_[i].owner = this;
    slots_[i].peer = &host_->peers[i];
    host_->peers[i].data = &slots_[i];
    host_->peers[i].mtu = kLeastMtu;
  }
}

UdpTransport::~UdpTransport() {
  if (!polled_) return;
  flush();
  for (const PeerSlot& slot : slots_) slot.drop(kGoodbye);
}

void UdpTransport::dial(const ENetAddress& server) {
  host_->duplicatePeers = 0;
  // ENet's own seed, from which the connection's id comes, repeats within a second.
  host_->randomSeed = std::random_device()();
  const ENetPeer* peer = enet_host_connect(host_.get(), &server, kChannelCount, 0);
  if (peer == nullptr) fail("out of memory for a connection");
  PeerSlot& slot = *static_cast<PeerSlot*>(peer->data);
  slot.phase = SlotPhase::dialing;
  slot.configure(options_.timeout);
  assign_id(slot);
}

void UdpTransport::poll(Time /*now*/, TransportListener& listener) {
  if (!std::exchange(polled_, true)) slots_.front().since = steady_now();  // A dial's time starts here.
  // Reading comes first, so that a stall of our own is not taken for the other side's silence.
  const Time now = steady_now();
  poll_began_ = std::chrono::system_clock::now();
  drain_socket(listener);
  if (now >= next_watch_) {
    next_watch_ = now + kWatchInterval;
    for (PeerSlot& slot : slots_) watch(slot, now, listener);
  }
  for (const PeerId peer : std::exchange(overloaded_, {})) listener.on_close(peer, CloseReason::overloaded);
}

void UdpTransport::send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  if (!is_open(peer)) return;
  PeerSlot& slot = slots_[index_of(peer)];
  if (channel == Channel::state) {
    if (bytes.size() <= kMaxDatagram) slot.send(channel, bytes, datagrams_);
  } else if (slot.backlog + backlog_cost(bytes.size()) > options_.max_backlog_bytes) {
    overload(slot);
  } else {
    slot.send(channel, bytes, datagrams_);
  }
}

/// ENet gives up at the first datagram that cannot be sent, and does not say so. That one is gone by the next try.
void UdpTransport::flush() {
  std::size_t tries = 0;
  do {
    errno = 0;
    enet_host_flush(host_.get());
  } while (errno != 0 && ++tries < slots_.size());
}

void UdpTransport::close(PeerId peer) {
  std::erase(overloaded_, peer);
  if (!is_open(peer)) return;
  PeerSlot& slot = slots_[index_of(peer)];
  slot.phase = SlotPhase::closing;
  slot.since = steady_now();
  enet_peer_disconnect_later(slot.peer, kGoodbye);
}

bool UdpTransport::closing() const {
  return std::any_of(slots_.begin(), slots_.end(),
                     [](const PeerSlot& slot) { return slot.phase == SlotPhase::closing; });
}

std::size_t UdpTransport::max_datagram(PeerId peer) const { return is_open(peer) ? kMaxDatagram : 0; }

std::string UdpTransport::address(PeerId peer) const {
  return is_open(peer) ? format_address(slots_[index_of(peer)].peer->address) : std::string();
}

Time UdpTransport::silence(PeerId peer) const {
  if (!is_open(peer)) return {};
  const PeerSlot& slot = slots_[index_of(peer)];
  const Time unheard = next_watch_ > slot.since + kWatchInterval ? next_watch_ - kWatchInterval - slot.since : Time{};
  return slot.unanswered > kUsualAnswerWait ? std::max(unheard, slot.unanswered) : unheard;
}

Time UdpTransport::state_age(PeerId peer) const { return is_open(peer) ? slots_[index_of(peer)].state_age : Time(); }

bool UdpTransport::is_open(PeerId peer) const {
  const std::size_t index = index_of(peer);
  return index < slots_.size() && slots_[index].id == peer && slots_[index].phase == SlotPhase::open;
}

void UdpTransport::assign_id(PeerSlot& slot) { slot.id = ++connections_ << kIndexBits | slot.peer->incomingPeerID; }

int ENET_CALLBACK UdpTransport::intercept(ENetHost* host, ENetEvent* /*event*/) {
  const FilterResult filtered =
      filter_datagram(*host, host->receivedAddress, {host->receivedData, host->receivedDataLength});
  if (filtered.oversize != nullptr) static_cast<PeerSlot*>(filtered.oversize->data)->oversize = true;
  host->receivedDataLength = filtered.size;
  UdpTransport& self = *static_cast<PeerSlot*>(host->peers->data)->owner;
  if (filtered.with_state != nullptr) {
    static_cast<PeerSlot*>(filtered.with_state->data)->state_age =
        self.poll_began_ - arrival_time(host->socket).value_or(self.poll_began_);
  }
  if (filtered.leaving != nullptr) self.save_final_messages(*static_cast<PeerSlot*>(filtered.leaving->data));
  return filtered.size == 0 ||
                 (filtered.connect_id && !self.accept_connect(host->receivedAddress, *filtered.connect_id))
             ? 1
             : 0;
}

void UdpTransport::save_final_messages(const PeerSlot& slot) {
  enet_uint8 channel = 0;
  while (ENetPacket* packet = enet_peer_receive(slot.peer, &channel))
    final_messages_.push_back({slot.id, channel, Packet(packet)});
}

bool UdpTransport::accept_connect(const ENetAddress& from, enet_uint32 connect_id) {
  // A goodbye to the last socket that had this port would reach the new one.
  for (PeerSlot& slot : slots_) {
    const ENetPeer& peer = *slot.peer;
    if (slot.phase != SlotPhase::closing || peer.address.host != from.host || peer.address.port != from.port ||
        peer.connectID == connect_id)
      continue;
    slot.drop({});
    slot.phase = SlotPhase::free;
  }
  if (options_.max_pending_per_address == 0 || is_client()) return true;
  const auto [accept, slot] = decide_connect(slots_, from, connect_id, options_.max_pending_per_address, steady_now());
  if (slot == nullptr) return accept;
  if (slot->phase == SlotPhase::open) overloaded_.push_back(slot->id);
  slot->drop(kGoodbye);
  slot->phase = SlotPhase::free;
  return true;
}

void UdpTransport::drain_socket(TransportListener& listener) {
  const std::size_t max_datagrams = kBaseDatagrams + kDatagramsPerSlot * slots_.size();
  host_->totalReceivedPackets = 0;
  for (int call = 0; call < kMaxServiceCalls && host_->totalReceivedPackets < max_datagrams; ++call) {
    // The bandwidth throttle obeys the limits that the other side declares. It never runs if it is never due.
    host_->bandwidthThrottleEpoch = enet_time_get();
    ENetEvent event{};
    // An error concerns one datagram: an oversize one, or one that has no route.
    const bool cut_short = enet_host_service(host_.get(), &event, 0) < 0 || event.type == ENET_EVENT_TYPE_CONNECT ||
                           event.type == ENET_EVENT_TYPE_DISCONNECT;
    for (const Arrival& arrival : std::exchange(final_messages_, {})) {
      if (is_open(arrival.peer)) receive(arrival, listener);
    }
    do {
      handle(event, listener);
    } while (enet_host_check_events(host_.get(), &event) > 0);
    if (!cut_short && !readable(host_->socket)) return;
  }
}

void UdpTransport::handle(const ENetEvent& event, TransportListener& listener) {
  if (event.type == ENET_EVENT_TYPE_NONE) return;
  PeerSlot& slot = *static_cast<PeerSlot*>(event.peer->data);
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    open(slot, listener);
  } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
    receive({slot.id, event.channelID, Packet(event.packet)}, listener);
  } else {
    release(slot, event.data == kYouFellSilent ? CloseReason::timed_out : CloseReason::closed, listener);
  }
}

void UdpTransport::open(PeerSlot& slot, TransportListener& listener) {
  if (slot.peer->channelCount < kChannelCount) {
    slot.drop(kGoodbye);
    release(slot, CloseReason::unreachable, listener);
    return;
  }
  if (slot.phase != SlotPhase::dialing) assign_id(slot);
  slot.phase = SlotPhase::open;
  slot.oversize = slot.spoke = false;
  slot.since = slot.opened = steady_now();
  slot.configure(options_.timeout);
  listener.on_open(slot.id);
}

void UdpTransport::receive(const Arrival& arrival, TransportListener& listener) {
  PeerSlot& slot = slots_[index_of(arrival.peer)];
  const std::span<const std::uint8_t> bytes(arrival.packet->data, arrival.packet->dataLength);
  if (arrival.channel == kStateChannel) {
    if (bytes.size() <= kMaxDatagram) listener.on_message(slot.id, Channel::state, bytes);
  } else if (bytes.size() > options_.max_message_bytes) {
    overload(slot);
  } else {
    slot.spoke = true;
    listener.on_message(slot.id, Channel::control, bytes);
  }
}

void UdpTransport::watch(PeerSlot& slot, Time now, TransportListener& listener) {
  if (slot.phase == SlotPhase::free || slot.phase == SlotPhase::half_open) {
    // ENet raises no event as a half-open connection comes or goes.
    if (slot.peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
      slot.phase = SlotPhase::free;
      return;
    }
    if (slot.phase == SlotPhase::free || slot.connect_id != slot.peer->connectID) slot.since = now;
    slot.phase = SlotPhase::half_open;
    slot.connect_id = slot.peer->connectID;
  }
  if (slot.phase == SlotPhase::open && slot.oversize) {
    overload(slot);
    return;
  }
  if (slot.phase == SlotPhase::open && slot.take_heard()) slot.since = now;
  if (slot.phase == SlotPhase::open && is_client()) slot.watch_answers(now);
  if (slot.phase == SlotPhase::closing && slot.backlog == 0 && now - slot.since >= kPartingWait) {
    slot.drop(kGoodbye);
    slot.phase = SlotPhase::free;
    return;
  }
  const bool opening = slot.phase == SlotPhase::dialing || slot.phase == SlotPhase::half_open;
  if (now - slot.since < (opening ? options_.connect_timeout : options_.timeout)) {
    slot.cap_backoff();
    return;
  }
  slot.drop(opening ? std::nullopt : std::optional(kYouFellSilent));
  release(slot, CloseReason::timed_out, listener);
}

void UdpTransport::overload(PeerSlot& slot) {
  slot.drop(kGoodbye);
  slot.phase = SlotPhase::free;
  overloaded_.push_back(slot.id);
}

}  // namespace tidepool::detail
