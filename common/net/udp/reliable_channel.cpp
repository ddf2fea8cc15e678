#include "common/net/udp/reliable_channel.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <limits>
#include <utility>

#include "common/net/limits.hpp"
#include "common/net/udp/enet_filter.hpp"
#include "tidepool/result.hpp"

namespace tidepool::detail {

struct ReliableChannel::Host {
  struct Piece {
    const ENetPacket* packet = nullptr;
    std::uint16_t sequence = 0;
    std::size_t cost = 0;
  };

  Output output;
  ENetHost* host = nullptr;
  ENetPeer* peer = nullptr;              ///< Null until it is open.
  Time clock = std::chrono::seconds(1);  ///< ENet takes a time of zero for none.
  std::span<const std::uint8_t> incoming{};
  /// The last datagram before it opened. For a dialler that is its request, and in the end its acknowledgement.
  std::vector<std::uint8_t> handshake{};
  std::deque<Piece> unacknowledged{};
  std::uint16_t sent = 0;
  std::size_t backlog = 0;
  Time stalled{};  ///< Since the oldest piece became the oldest, or was last repeated.
};

namespace {

/// A message goes in pieces that fit ENet's least MTU, so that ENet fragments nothing. A byte before each piece says
/// whether more follow.
constexpr std::size_t kPieceBytes = 512;
constexpr Time kProbeWait = std::chrono::milliseconds(250);
constexpr std::size_t kProbedPieces = 4;
/// Any address will do, since a host has only one peer.
constexpr ENetAddress kOnlyPeer{1, 1};

/// The host that this thread is calling ENet for. ENet gives its socket layer no context of its own.
thread_local ReliableChannel::Host* current_host = nullptr;

void ENET_CALLBACK release_piece(ENetPacket* packet) {
  auto& host = *static_cast<ReliableChannel::Host*>(packet->userData);
  const auto piece = std::ranges::find(host.unacknowledged, packet, &ReliableChannel::Host::Piece::packet);
  if (piece == host.unacknowledged.begin()) host.stalled = {};
  host.backlog -= piece->cost;
  host.unacknowledged.erase(piece);
}

template <class Struct>
auto bytes_of_struct(const Struct& value) {
  return std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
}

/// Turns off what the connection does itself: ENet's timeouts and pings, and its throttle, which would narrow the
/// window whenever the round trip rose.
void configure_peer(ENetPeer* peer) {
  constexpr enet_uint32 kNever = std::numeric_limits<enet_uint32>::max();
  enet_peer_timeout(peer, 0, kNever, kNever);
  enet_peer_ping_interval(peer, kNever);
  enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}

}  // namespace

ReliableChannel::ReliableChannel(bool dials, std::size_t max_message_bytes, Output output)
    : host_(std::make_unique<Host>(Host{std::move(output)})), max_message_bytes_(max_message_bytes) {
  current_host = host_.get();
  host_->host = enet_host_create(nullptr, /*peerCount=*/1, /*channelLimit=*/1, 0, 0);
  if (host_->host == nullptr || (dials && enet_host_connect(host_->host, &kOnlyPeer, 1, 0) == nullptr))
    fail("out of memory for a connection");
}

ReliableChannel::~ReliableChannel() { enet_host_destroy(host_->host); }

void ReliableChannel::send(std::span<const std::uint8_t> message) {
  idle_ = false;
  const bool is_small = message.size() <= kPieceBytes;
  do {
    const std::size_t size = std::min(message.size(), kPieceBytes);
    ENetPacket* packet = enet_packet_create(nullptr, 1 + size, ENET_PACKET_FLAG_RELIABLE);
    if (packet == nullptr) fail("out of memory for a packet");
    packet->data[0] = size < message.size() ? 1 : 0;
    std::copy_n(message.begin(), size, packet->data + 1);
    packet->userData = host_.get();
    packet->freeCallback = release_piece;
    const std::size_t cost = is_small ? backlog_cost(size) : size;
    host_->unacknowledged.push_back({packet, ++host_->sent, cost});
    host_->backlog += cost;
    if (enet_peer_send(host_->peer, 0, packet) != 0) enet_packet_destroy(packet);
    message = message.subspan(size);
  } while (!message.empty());
}

void ReliableChannel::service(std::span<std::uint8_t> datagram) {
  current_host = host_.get();
  host_->incoming = datagram.first(filter_enet_datagram(datagram, received_));
  enet_host_service(host_->host, nullptr, 0);
  idle_ = !waiting();
}

ReliableChannel::Event ReliableChannel::next_event() {
  if (std::exchange(message_whole_, false)) message_ = std::vector<std::uint8_t>();
  for (ENetEvent event{}; enet_host_check_events(host_->host, &event) > 0;) {
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) return Event::broken;
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      configure_peer(host_->peer = event.peer);
      host_->stalled = {};
      return Event::opened;
    }
    const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> packet(event.packet, enet_packet_destroy);
    const std::span piece(packet->data, packet->dataLength);
    ++received_;
    if (piece.empty()) continue;
    if (piece.size() - 1 > max_message_bytes_ - message_.size()) return Event::oversize;
    message_.insert(message_.end(), piece.begin() + 1, piece.end());
    message_whole_ = piece[0] == 0;
    if (message_whole_) return Event::message;
  }
  return Event::none;
}

void ReliableChannel::advance(Time elapsed, bool answered) {
  if (!waiting()) return;
  host_->stalled += elapsed;
  if (answered) host_->clock += elapsed;
}

bool ReliableChannel::probe() {
  const std::vector<std::uint8_t>& handshake = host_->handshake;
  if (host_->stalled < kProbeWait || handshake.size() < sizeof(ENetProtocolHeader)) return false;
  host_->stalled = {};
  // ENet's header names the peer as the handshake's did. It has the present time, from which ENet takes a round trip.
  const auto peer = static_cast<enet_uint16>(handshake[0] << 8 | handshake[1] | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME);
  const auto time = static_cast<enet_uint16>(host_->clock / std::chrono::milliseconds(1));
  const auto header = bytes_of_struct(ENetProtocolHeader{ENET_HOST_TO_NET_16(peer), ENET_HOST_TO_NET_16(time)});
  const auto repeat = [&](std::span<const std::uint8_t> command, std::span<const std::uint8_t> data) {
    std::vector<std::uint8_t> datagram(header.begin(), header.end());
    for (const auto part : {command, data}) datagram.insert(datagram.end(), part.begin(), part.end());
    host_->output(datagram);
  };
  if (host_->peer == nullptr) repeat(std::span(handshake).subspan(sizeof(ENetProtocolHeader)), {});
  for (std::size_t i = 0; i < std::min(host_->unacknowledged.size(), kProbedPieces); ++i) {
    const Host::Piece& piece = host_->unacknowledged[i];
    constexpr enet_uint8 kCommand = int{ENET_PROTOCOL_COMMAND_SEND_RELIABLE} | ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE;
    const ENetProtocolSendReliable command{{kCommand, 0, ENET_HOST_TO_NET_16(piece.sequence)},
                                           ENET_HOST_TO_NET_16(static_cast<enet_uint16>(piece.packet->dataLength))};
    repeat(bytes_of_struct(command), {piece.packet->data, piece.packet->dataLength});
  }
  return true;
}

bool ReliableChannel::waiting() const { return !idle_ && (host_->peer == nullptr || host_->backlog > 0); }

std::size_t ReliableChannel::backlog() const { return host_->backlog; }

}  // namespace tidepool::detail

// ENet's socket layer. Tidepool compiles ENet without the one that it comes with, and renames all of its functions, so
// these reach no other ENet in the program. cmake/Enet.cmake does that.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)

int enet_socket_send(ENetSocket, const ENetAddress*, const ENetBuffer* buffers, size_t count) {
  std::array<std::uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> bytes{};
  std::size_t size = 0;
  for (const ENetBuffer& buffer : std::span(buffers, count)) {
    std::copy_n(static_cast<const std::uint8_t*>(buffer.data), buffer.dataLength, &bytes[size]);
    size += buffer.dataLength;
  }
  auto& host = *tidepool::detail::current_host;
  const std::span datagram = std::span(bytes).first(size);
  if (host.peer == nullptr) host.handshake.assign(datagram.begin(), datagram.end());
  host.output(datagram);
  return static_cast<int>(size);
}

int enet_socket_receive(ENetSocket, ENetAddress* from, ENetBuffer* buffers, size_t) {
  const auto datagram = std::exchange(tidepool::detail::current_host->incoming, {});
  if (datagram.size() > buffers->dataLength) return 0;
  *from = tidepool::detail::kOnlyPeer;
  std::ranges::copy(datagram, static_cast<std::uint8_t*>(buffers->data));
  return static_cast<int>(datagram.size());
}

enet_uint32 enet_time_get() {
  return static_cast<enet_uint32>(tidepool::detail::current_host->clock / std::chrono::milliseconds(1));
}

// A host with no socket needs nothing of these.
int enet_initialize() { return 0; }
enet_uint32 enet_host_random_seed() { return 0; }
ENetSocket enet_socket_create(ENetSocketType) { return 0; }
void enet_socket_destroy(ENetSocket) {}
int enet_socket_bind(ENetSocket, const ENetAddress*) { return 0; }
int enet_socket_get_address(ENetSocket, ENetAddress*) { return -1; }
int enet_socket_set_option(ENetSocket, ENetSocketOption, int) { return 0; }
int enet_socket_wait(ENetSocket, enet_uint32*, enet_uint32) { return -1; }

// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
