#include "tidepool/udp.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "common/net/crypto/encrypted_transport.hpp"
#include "common/net/udp/plain_udp.hpp"
#include "common/net/udp/udp_transport.hpp"

namespace tidepool {
namespace detail {
namespace {

/// ENet's sequence numbers have 16 bits, and this keeps the pieces of one message well within them.
constexpr std::size_t kMaxUdpMessage = std::size_t{8} << 20;
constexpr std::size_t kMostDialledAddresses = 8;

Error socket_error(std::string_view doing, std::string_view address, std::error_code error) {
  std::string why = error.message();
  if (error == std::errc::address_in_use) why = "the port is in use; stop the program that has it, or choose another";
  if (error == std::errc::address_not_available)
    why = "this machine has no such address; [::] stands for all that it has, and 0.0.0.0 for those of IPv4";
  if (error == std::errc::too_many_files_open)
    why = "too many open files; each connection takes one, so raise the limit (ulimit -n)";
  return {ErrorCode::network, "cannot " + std::string(doing) + " " + std::string(address) + ": " + why};
}

/// Binds those of the addresses that this machine has, which may have no IPv6 or no IPv4. With `same_port`, all get the
/// port of the first. None sets `error`.
UdpSockets bind_all(std::vector<SocketAddress> addresses, bool same_port, std::error_code& error) {
  UdpSockets sockets;
  for (SocketAddress& address : addresses) {
    if (same_port && !sockets.empty()) address.port = sockets.front()->address().port;
    if (auto socket = UdpSocket::bind(address, error)) {
      sockets.push_back(std::move(socket));
    } else if (error != std::errc::address_not_available && error != std::errc::address_family_not_supported) {
      return {};
    }
  }
  return sockets;
}

}  // namespace

Result<TransportOptions> with_room_for_tags(TransportOptions options) {
  if (options.max_message_bytes > kMaxUdpMessage) {
    return Error{ErrorCode::invalid_argument, "max_message_bytes is " + std::to_string(options.max_message_bytes) +
                                                  ", expected at most " + std::to_string(kMaxUdpMessage)};
  }
  options.max_message_bytes += kSealedControlBytes;
  return options;
}

std::unique_ptr<Transport> encrypt_sockets(std::unique_ptr<Transport> plain, EncryptedTransport::Side side,
                                           const TransportOptions& options) {
  return std::make_unique<EncryptedTransport>(std::move(plain), side, options.connect_timeout,
                                              EncryptedTransport::Clock::steady);
}

Result<UdpListener> listen_plain_udp(std::string_view address, const TransportOptions& options) {
  if (options.max_peers < 1 || options.max_peers > UdpTransport::kMaxPeers) {
    return Error{ErrorCode::invalid_argument, "max_peers is " + std::to_string(options.max_peers) + ", expected 1 to " +
                                                  std::to_string(UdpTransport::kMaxPeers)};
  }
  auto locals = resolve_address(address);
  if (!locals) return locals.error();
  if (options.loopback_only && !std::ranges::all_of(*locals, &SocketAddress::is_loopback))
    return Error{ErrorCode::refused, std::string(address) + " is not a loopback address"};
  const SocketAddress first = locals->front();
  if (first.is_wildcard() && !first.is_ipv4()) locals->push_back(SocketAddress::ipv4({}, first.port));

  UdpSockets sockets;
  std::error_code error;
  // The free port that one address is given may be taken on the next.
  for (int tries = first.port == 0 ? 8 : 1; tries > 0 && sockets.empty(); --tries)
    sockets = bind_all(*locals, /*same_port=*/true, error);
  if (sockets.empty()) return socket_error("listen on", address, error);

  UdpListener listener{.port = sockets.front()->address().port};
  for (const auto& socket : sockets) listener.receive_buffer_bytes = socket->enlarge_buffers(kUdpBufferBytes);
  listener.transport = std::make_unique<UdpTransport>(std::move(sockets), std::vector<SocketAddress>(), options);
  return listener;
}

Result<std::vector<SocketAddress>> resolve_server(std::string_view address) {
  auto servers = resolve_address(address);
  if (!servers) return servers;
  if (servers->front().port == 0) {
    return Error{ErrorCode::invalid_argument,
                 "the address is \"" + std::string(address) + "\", expected the server's port, from 1 to 65535"};
  }
  // The wildcard means this machine, but answers would come from another address than the one dialled.
  if (const SocketAddress first = servers->front(); first.is_wildcard())
    return resolve_address((first.is_ipv4() ? "127.0.0.1:" : "localhost:") + std::to_string(first.port));
  // The other family comes second, so that a network where one of the two is broken costs little time.
  const auto other = std::ranges::find(*servers, !servers->front().is_ipv4(), &SocketAddress::is_ipv4);
  if (other != servers->end()) std::rotate(servers->begin() + 1, other, other + 1);
  servers->resize(std::min(servers->size(), kMostDialledAddresses));
  return servers;
}

Result<std::unique_ptr<Transport>> dial_plain_udp(std::vector<SocketAddress> servers, const TransportOptions& options) {
  std::vector<SocketAddress> locals;
  for (const SocketAddress& any : {SocketAddress::ipv4({}), SocketAddress()}) {
    if (std::ranges::count(servers, any.is_ipv4(), &SocketAddress::is_ipv4) > 0) locals.push_back(any);
  }
  std::error_code error;
  UdpSockets sockets = bind_all(locals, /*same_port=*/false, error);
  if (sockets.empty()) return socket_error("connect to", servers.front().text(), error);
  std::erase_if(servers, [&](const SocketAddress& server) {
    return sockets.size() == 1 && server.is_ipv4() != sockets.front()->address().is_ipv4();
  });
  // A frame's state may be hundreds of datagrams, and the default on Windows is 64 KiB.
  for (const auto& socket : sockets) (void)socket->enlarge_buffers(std::size_t{256} << 10);
  return std::unique_ptr<Transport>(std::make_unique<UdpTransport>(std::move(sockets), std::move(servers), options));
}

Result<std::unique_ptr<Transport>> dial_resolved(std::vector<SocketAddress> servers, const TransportOptions& options) {
  const auto roomy = with_room_for_tags(options);
  if (!roomy) return roomy.error();
  auto plain = dial_plain_udp(std::move(servers), *roomy);
  if (!plain) return plain;
  return encrypt_sockets(std::move(*plain), EncryptedTransport::Side::dialer, options);
}

}  // namespace detail

Result<std::string> resolve_udp(std::string_view address) {
  const auto resolved = detail::resolve_address(address);
  if (!resolved) return resolved.error();
  return resolved->front().text();
}

Result<UdpListener> listen_udp(std::string_view address, const TransportOptions& options) {
  const auto roomy = detail::with_room_for_tags(options);
  if (!roomy) return roomy.error();
  auto listener = detail::listen_plain_udp(address, *roomy);
  if (!listener) return listener;
  listener->transport =
      detail::encrypt_sockets(std::move(listener->transport), detail::EncryptedTransport::Side::listener, options);
  return listener;
}

Result<std::unique_ptr<Transport>> dial_udp(std::string_view address, const TransportOptions& options) {
  auto servers = detail::resolve_server(address);
  if (!servers) return servers.error();
  return detail::dial_resolved(std::move(*servers), options);
}

}  // namespace tidepool
