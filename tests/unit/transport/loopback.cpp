#include "tests/unit/transport/loopback.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tidepool::test {
namespace {

ENetAddress loopback(std::uint16_t port) { return {ENET_HOST_TO_NET_32(INADDR_LOOPBACK), port}; }

}  // namespace

Socket::Socket() : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
  const ENetAddress address = loopback(0);
  if (enet_socket_bind(socket_, &address) != 0) throw std::runtime_error("cannot bind a loopback socket");
  enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
}

Socket::~Socket() { enet_socket_destroy(socket_); }

std::uint16_t Socket::port() const {
  ENetAddress address{};
  enet_socket_get_address(socket_, &address);
  return address.port;
}

void Socket::send(Datagram datagram) const {
  const ENetAddress address = loopback(datagram.port);
  const ENetBuffer buffer{datagram.bytes.data(), datagram.bytes.size()};
  if (enet_socket_send(socket_, &address, &buffer, 1) <= 0) throw std::runtime_error("cannot send on loopback");
}

std::optional<Socket::Datagram> Socket::receive() const {
  Bytes bytes(ENET_PROTOCOL_MAXIMUM_MTU);
  ENetAddress address{};
  ENetBuffer buffer{bytes.data(), bytes.size()};
  const int size = enet_socket_receive(socket_, &address, &buffer, 1);
  if (size <= 0) return std::nullopt;
  bytes.resize(static_cast<std::size_t>(size));
  return Datagram{address.port, std::move(bytes)};
}

Relay::Relay(UdpRig& rig) : server_port_(std::exchange(rig.port, socket_.port())) {
  rig.on_each_step = [this] { pump(); };
}

void Relay::pump() {
  while (auto datagram = socket_.receive()) {
    largest_datagram = std::max(largest_datagram, datagram->bytes.size());
    if (datagram->port != server_port_) client_port_ = datagram->port;
    datagram->port = datagram->port == server_port_ ? client_port_ : server_port_;
    if (!down) waiting_.push_back({steady_now() + delay, std::move(*datagram)});
  }
  for (; !waiting_.empty() && waiting_.front().due <= steady_now(); waiting_.pop_front())
    socket_.send(std::move(waiting_.front().datagram));
}

RawClient::RawClient(std::uint16_t port, const Options& options)
    : host(enet_host_create(nullptr, 1, options.channels, options.bytes_per_second, 0)), peer(host->peers) {
  host->mtu = peer->mtu = options.mtu;
  const ENetAddress address = loopback(port);
  enet_host_connect(host, &address, options.channels, 0);
}

RawClient::~RawClient() { enet_host_destroy(host); }

void RawClient::service() {
  for (ENetEvent event{}; enet_host_service(host, &event, 0) > 0;) {
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) disconnected = true;
    if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
    packet_flags.push_back(event.packet->flags);
    enet_packet_destroy(event.packet);
  }
}

}  // namespace tidepool::test
