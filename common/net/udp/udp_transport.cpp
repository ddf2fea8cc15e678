#include "common/net/udp/udp_transport.hpp"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "common/net/connection_limiter.hpp"
#include "common/net/limits.hpp"
#include "common/net/udp/enet_filter.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t slot_of_peer(PeerId peer) { return static_cast<std::size_t>(peer & UdpTransport::kMaxPeers); }

/// The most that one poll reads from a socket.
constexpr std::size_t kBaseDatagrams = 4096;
constexpr std::size_t kDatagramsPerSlot = 8;

constexpr Time kWatchInterval = std::chrono::milliseconds(20);
/// How long a goodbye is repeated while it has no answer.
constexpr Time kPartingWait = std::chrono::milliseconds(250);
/// The head start that each of a name's addresses has on the next, as in RFC 8305.
constexpr Time kDialStagger = std::chrono::milliseconds(250);

}  // namespace

UdpTransport::SenderHash::SenderHash() {
  if (sodium_init() < 0) fail("libsodium could not start");
  crypto_shorthash_keygen(key.data());
}

std::size_t UdpTransport::SenderHash::operator()(const Sender& sender) const {
  const auto& [id, address] = sender;
  const auto ip = std::bit_cast<std::array<std::uint64_t, 2>>(address.ip);
  const std::array words{ip[0], ip[1], std::uint64_t{id} << 16 | address.port};
  std::array<std::size_t, crypto_shorthash_BYTES / sizeof(std::size_t)> hash{};
  crypto_shorthash(reinterpret_cast<std::uint8_t*>(hash.data()), reinterpret_cast<const std::uint8_t*>(words.data()),
                   sizeof words, key.data());
  return hash[0];
}

UdpTransport::UdpTransport(UdpSockets sockets, std::vector<SocketAddress> servers, const TransportOptions& options)
    : options_(options),
      sockets_(std::move(sockets)),
      servers_(std::move(servers)),
      slots_(servers_.empty() ? options.max_peers : servers_.size()) {}

UdpTransport::~UdpTransport() {
  flush();
  for (const auto& connection : slots_) {
    if (connection != nullptr) connection->transmit(DatagramKind::goodbye);
  }
}

void UdpTransport::poll(Time /*now*/, TransportListener& listener) {
  now_ = steady_now();
  poll_began_ = std::chrono::system_clock::now();
  if (connections_ == 0) start_dialing();
  // Reading comes first, so that a stall of our own is not taken for the other side's silence.
  for (const auto& socket : sockets_) {
    for (std::size_t left = kBaseDatagrams + kDatagramsPerSlot * slots_.size(); left > 0; --left) {
      const std::optional<UdpSocket::Datagram> datagram = socket->receive();
      if (!datagram) break;
      receive(*socket, *datagram, listener);
      ended_.clear();  // A flood must not pile them up.
    }
  }
  if (now_ >= next_watch_) {
    next_watch_ = now_ + kWatchInterval;
    for (const auto& connection : slots_) {
      if (connection != nullptr) watch(*connection);
    }
  }
  // One at a time, since the listener may close a peer that is yet to be reported.
  while (!unreported_.empty()) {
    const auto [peer, reason] = unreported_.front();
    unreported_.erase(unreported_.begin());
    listener.on_close(peer, reason);
  }
  ended_.clear();
}

void UdpTransport::send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) {
  UdpConnection* connection = find(peer);
  if (connection == nullptr) return;
  if (channel == Channel::state) {
    // It goes at once, so the control messages that were sent before it must too.
    if (connection->unflushed) connection->service(steady_now());
    connection->transmit(DatagramKind::state, bytes);
  } else if (connection->control.backlog() + backlog_cost(bytes.size()) > options_.max_backlog_bytes) {
    end(*connection, DatagramKind::goodbye, CloseReason::overloaded);
  } else {
    connection->control.send(bytes);
    if (!std::exchange(connection->unflushed, true)) unflushed_.push_back(peer);
  }
}

void UdpTransport::flush() {
  for (const PeerId peer : unflushed_) {
    UdpConnection* connection = slots_[slot_of_peer(peer)].get();
    if (connection != nullptr && connection->unflushed) connection->service(steady_now());
  }
  unflushed_.clear();
}

void UdpTransport::close(PeerId peer) {
  std::erase_if(unreported_, [peer](const auto& ending) { return ending.first == peer; });
  if (UdpConnection* connection = find(peer)) connection->enter(Phase::closing, steady_now());
}

bool UdpTransport::closing() const {
  return std::ranges::any_of(
      slots_, [](const auto& connection) { return connection != nullptr && connection->phase >= Phase::closing; });
}

std::size_t UdpTransport::max_datagram(PeerId peer) const { return find(peer) != nullptr ? kMaxDatagram : 0; }

std::string UdpTransport::address(PeerId peer) const {
  return find(peer) != nullptr ? find(peer)->setup.route.remote.text() : std::string();
}

Time UdpTransport::silence(PeerId peer) const { return find(peer) != nullptr ? find(peer)->silence(now_) : Time(); }

Time UdpTransport::state_age(PeerId peer) const { return find(peer) != nullptr ? find(peer)->state_age : Time(); }

UdpConnection* UdpTransport::find(PeerId peer) const {
  UdpConnection* connection = slot_of_peer(peer) < slots_.size() ? slots_[slot_of_peer(peer)].get() : nullptr;
  return connection != nullptr && connection->peer == peer && connection->phase == Phase::open ? connection : nullptr;
}

UdpConnection& UdpTransport::add(const UdpConnection::Setup& setup) {
  const auto slot = std::ranges::find(slots_, nullptr, &std::unique_ptr<UdpConnection>::get);
  UdpConnection& connection = *(*slot = std::make_unique<UdpConnection>(setup, options_, sent_));
  connection.peer = ++connections_ * (kMaxPeers + 1) + static_cast<PeerId>(slot - slots_.begin());
  by_sender_[{setup.id, setup.route.remote}] = &connection;
  return connection;
}

void UdpTransport::drop(UdpConnection& connection, std::optional<DatagramKind> goodbye) {
  if (goodbye) connection.transmit(*goodbye);
  connection.phase = Phase::ended;
  by_sender_.erase({connection.setup.id, connection.setup.route.remote});
  ended_.push_back(std::move(slots_[slot_of_peer(connection.peer)]));
}

void UdpTransport::end(UdpConnection& connection, std::optional<DatagramKind> goodbye, CloseReason reason) {
  const Phase phase = connection.phase;
  drop(connection, goodbye);
  if (phase == Phase::open) unreported_.emplace_back(connection.peer, reason);
  if (phase == Phase::opening && connection.setup.dials && by_sender_.empty())
    unreported_.emplace_back(connection.peer, CloseReason::unreachable);
}

void UdpTransport::start_dialing() {
  Time start = now_;
  for (const SocketAddress& server : servers_) {
    const auto socket =
        std::ranges::find_if(sockets_, [&](const auto& one) { return one->address().is_ipv4() == server.is_ipv4(); });
    add({socket->get(), {server}, std::random_device()() & DatagramHeader::kIdMask, /*dials=*/true, start}).since =
        now_;
    start += kDialStagger;
  }
}

UdpConnection* UdpTransport::accept(const UdpSocket& socket, const SocketRoute& route, std::uint32_t id) {
  const auto [accepted, evicted] = decide_connect(slots_, route.remote, options_, now_);
  if (!accepted) return nullptr;
  if (evicted != nullptr) {
    // One that is only half open may name a forged address, which is to be sent no more.
    const bool half_open = evicted->phase == Phase::opening;
    end(*evicted, half_open ? std::nullopt : std::optional(DatagramKind::goodbye), CloseReason::overloaded);
  }
  return &add({&socket, route, id, /*dials=*/false, now_});
}

void UdpTransport::receive(const UdpSocket& socket, const UdpSocket::Datagram& datagram, TransportListener& listener) {
  if (datagram.bytes.size() < DatagramHeader::kBytes || datagram.bytes.size() > DatagramHeader::kBytes + kMaxDatagram)
    return;
  const DatagramHeader header = DatagramHeader::read(datagram.bytes.first<DatagramHeader::kBytes>());
  const std::span payload = datagram.bytes.subspan(DatagramHeader::kBytes);
  const auto known = by_sender_.find({header.id, datagram.route.remote});
  UdpConnection* connection = known != by_sender_.end() ? known->second : nullptr;
  if (connection == nullptr && header.kind == DatagramKind::connect && servers_.empty() && is_enet_request(payload))
    connection = accept(socket, datagram.route, header.id);
  if (connection == nullptr) return;

  connection->hear(header, now_);
  switch (header.kind) {
    case DatagramKind::connect:
    case DatagramKind::control:
      return receive_control(*connection, payload, listener);
    case DatagramKind::state:
      if (connection->phase != Phase::open) return;
      connection->state_age = poll_began_ - datagram.arrived.value_or(poll_began_);
      return listener.on_message(connection->peer, Channel::state, payload);
    case DatagramKind::ping:
      if (connection->phase != Phase::opening) connection->transmit(DatagramKind::pong);
      return;
    case DatagramKind::pong:
      return;
    case DatagramKind::goodbye:
      return end(*connection, DatagramKind::goodbye, CloseReason::closed);
    case DatagramKind::timed_out:
      return end(*connection, {}, CloseReason::timed_out);
  }
}

void UdpTransport::receive_control(UdpConnection& connection, std::span<std::uint8_t> payload,
                                   TransportListener& listener) {
  using Event = ReliableChannel::Event;
  connection.service(now_, payload);
  while (connection.phase != Phase::ended) {
    const Event event = connection.control.next_event();
    if (event == Event::none) return;
    if (event == Event::opened) {
      open(connection, listener);
    } else if (event != Event::message) {
      end(connection, DatagramKind::goodbye, event == Event::oversize ? CloseReason::overloaded : CloseReason::closed);
    } else if (connection.phase == Phase::open) {
      connection.spoke = true;
      listener.on_message(connection.peer, Channel::control, connection.control.message());
    }
  }
}

void UdpTransport::open(UdpConnection& connection, TransportListener& listener) {
  connection.enter(Phase::open, now_);
  if (connection.setup.dials) {
    for (const auto& other : slots_) {
      if (other == nullptr || other.get() == &connection) continue;
      drop(*other, now_ >= other->setup.start ? std::optional(DatagramKind::goodbye) : std::nullopt);
    }
  }
  listener.on_open(connection.peer);
}

void UdpTransport::watch(UdpConnection& connection) {
  if (connection.phase == Phase::closing && !connection.control.waiting()) connection.enter(Phase::parting, now_);
  if (connection.phase == Phase::parting) {
    connection.transmit(DatagramKind::goodbye);
    if (now_ - connection.since >= kPartingWait) drop(connection, {});
  } else if (connection.phase == Phase::opening && now_ - connection.since >= options_.connect_timeout) {
    end(connection, {}, CloseReason::unreachable);
  } else if (connection.phase != Phase::opening &&
             now_ - (connection.phase == Phase::open ? connection.heard : connection.since) >= options_.timeout) {
    end(connection, DatagramKind::timed_out, CloseReason::timed_out);
  } else if (now_ >= connection.setup.start) {
    connection.keep_alive(now_);
  }
}

}  // namespace tidepool::detail
