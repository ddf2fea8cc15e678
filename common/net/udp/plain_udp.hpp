// What lies under `listen_udp` and `dial_udp`.
#pragma once

#include "common/net/crypto/encrypted_transport.hpp"
#include "common/platform/socket_address.hpp"
#include "tidepool/udp.hpp"

namespace tidepool::detail {

/// The options for a transport that is to be encrypted: the user's limit on a message is on its size before that.
Result<TransportOptions> with_room_for_tags(TransportOptions options);
/// Encrypts a transport that keeps the wall clock.
std::unique_ptr<Transport> encrypt_sockets(std::unique_ptr<Transport> plain, EncryptedTransport::Side side,
                                           const TransportOptions& options);

/// These two do not encrypt.
Result<UdpListener> listen_plain_udp(std::string_view address, const TransportOptions& options = {});
Result<std::unique_ptr<Transport>> dial_plain_udp(std::vector<SocketAddress> servers,
                                                  const TransportOptions& options = {});

/// The addresses to dial for `HOST:PORT`. It blocks if the host is a name.
Result<std::vector<SocketAddress>> resolve_server(std::string_view address);
/// `dial_udp` with no lookup.
Result<std::unique_ptr<Transport>> dial_resolved(std::vector<SocketAddress> servers, const TransportOptions& options);

}  // namespace tidepool::detail
