#include "tidepool/udp.hpp"

#include <enet/enet.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "common/net/crypto/encrypted_transport.hpp"
#include "common/net/udp/address.hpp"
#include "common/net/udp/plain_udp.hpp"
#include "common/net/udp/udp_transport.hpp"

namespace tidepool {
namespace {

/// ENet stops acknowledging after some 24,000 pieces of one message, which at its least MTU is 13 MB.
constexpr std::size_t kMaxUdpMessage = std::size_t{8} << 20;

Result<ENetAddress> start_and_resolve(std::string_view address) {
  static const bool started = enet_initialize() == 0;
  if (!started) return Error{ErrorCode::network, "ENet failed to start"};
  return detail::resolve_address(address);
}

constexpr std::uint32_t kLoopbackHost = 0x7f000001;

#ifdef _WIN32
using SocketLength = int;

std::string explain_socket_error() { return std::system_category().message(WSAGetLastError()); }
#else
using SocketLength = socklen_t;

std::string explain_socket_error() {
  const int code = errno;
  switch (code) {
    case EADDRINUSE:
      return "the port is in use; stop the program that has it, or choose another";
    case EADDRNOTAVAIL:
      return "this machine has no such address; 0.0.0.0 stands for all that it has";
    case EMFILE:
      return "too many open files; each connection takes one, so raise the limit (ulimit -n)";
    default:
      return std::generic_category().message(code);
  }
}
#endif

/// `doing` and `address` are for the error.
Result<detail::Host> create_host(const ENetAddress* local, std::size_t peers, std::string_view doing,
                                 std::string_view address) {
  detail::Host host(enet_host_create(local, peers, detail::kChannelCount, 0, 0));
  if (host != nullptr) return host;
  const std::string why = explain_socket_error();
  return Error{ErrorCode::network, "cannot " + std::string(doing) + " " + std::string(address) + ": " + why};
}

/// Returns the size of the receive buffer.
std::size_t enlarge_buffers(ENetSocket socket) {
  enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, kUdpBufferBytes);
  enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, kUdpBufferBytes);
  int granted = 0;
  SocketLength size = sizeof granted;
  if (getsockopt(socket, SOL_SOCKET, SO_RCVBUF, reinterpret_cast<char*>(&granted), &size) != 0) return 0;
#ifdef __linux__
  granted /= 2;  // Linux reports twice what it grants, to cover its own records.
#endif
  return static_cast<std::size_t>(granted);
}

/// The user's limit on a message applies to its size before encryption.
Result<TransportOptions> with_room_for_tags(TransportOptions options) {
  if (options.max_message_bytes > kMaxUdpMessage) {
    return Error{ErrorCode::invalid_argument, "max_message_bytes is " + std::to_string(options.max_message_bytes) +
                                                  ", expected at most " + std::to_string(kMaxUdpMessage)};
  }
  options.max_message_bytes += kSealedControlBytes;
  return options;
}

std::unique_ptr<Transport> encrypt_udp(std::unique_ptr<Transport> plain, detail::EncryptedTransport::Side side,
                                       const TransportOptions& options) {
  return std::make_unique<detail::EncryptedTransport>(std::move(plain), side, options.connect_timeout,
                                                      detail::EncryptedTransport::Clock::steady);
}

}  // namespace

Result<UdpListener> detail::listen_plain_udp(std::string_view address, const TransportOptions& options) {
  if (options.max_peers < 1 || options.max_peers > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    return Error{ErrorCode::invalid_argument, "max_peers is " + std::to_string(options.max_peers) + ", expected 1 to " +
                                                  std::to_string(ENET_PROTOCOL_MAXIMUM_PEER_ID)};
  }
  const Result<ENetAddress> local = start_and_resolve(address);
  if (!local) return local.error();
  if (options.loopback_only && ENET_NET_TO_HOST_32(local->host) >> 24 != kLoopbackHost >> 24)
    return Error{ErrorCode::refused, std::string(address) + " is not a loopback address"};
  Result<detail::Host> host = create_host(&*local, options.max_peers, "listen on", address);
  if (!host) return host.error();

  UdpListener listener{.port = (*host)->address.port, .receive_buffer_bytes = enlarge_buffers((*host)->socket)};
  listener.transport = std::make_unique<detail::UdpTransport>(std::move(*host), options);
  return listener;
}

Result<std::unique_ptr<Transport>> detail::dial_plain_udp(std::string_view address, const TransportOptions& options) {
  Result<ENetAddress> server = start_and_resolve(address);
  if (!server) return server.error();
  if (server->port == 0) {
    return Error{ErrorCode::invalid_argument,
                 "the address is \"" + std::string(address) + "\", expected the server's port, from 1 to 65535"};
  }
  // The kernel would deliver to this machine, but ENet would not accept the answer's address.
  if (server->host == ENET_HOST_ANY) server->host = ENET_HOST_TO_NET_32(kLoopbackHost);
  Result<detail::Host> host = create_host(nullptr, 1, "connect to", address);
  if (!host) return host.error();

  auto transport = std::make_unique<detail::UdpTransport>(std::move(*host), options);
  transport->dial(*server);
  return std::unique_ptr<Transport>(std::move(transport));
}

Result<std::string> resolve_udp(std::string_view address) {
  const Result<ENetAddress> resolved = start_and_resolve(address);
  if (!resolved) return resolved.error();
  return detail::format_address(*resolved);
}

Result<UdpListener> listen_udp(std::string_view address, const TransportOptions& options) {
  const auto roomy = with_room_for_tags(options);
  if (!roomy) return roomy.error();
  auto listener = detail::listen_plain_udp(address, *roomy);
  if (!listener) return listener;
  listener->transport =
      encrypt_udp(std::move(listener->transport), detail::EncryptedTransport::Side::listener, options);
  return listener;
}

Result<std::unique_ptr<Transport>> dial_udp(std::string_view address, const TransportOptions& options) {
  const auto roomy = with_room_for_tags(options);
  if (!roomy) return roomy.error();
  auto plain = detail::dial_plain_udp(address, *roomy);
  if (!plain) return plain;
  return encrypt_udp(std::move(*plain), detail::EncryptedTransport::Side::dialer, options);
}

}  // namespace tidepool
