// The transport over WebSocket, for browsers. It is encrypted as UDP is, and keeps its own wall clock.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "tidepool/udp.hpp"

namespace tidepool {

struct WebOptions {
  /// Pages that may connect, such as `https://play.example.com`, or `*` for all. Pages on loopback always may, and so
  /// may those that came from this port, unless `TransportOptions::loopback_only` is set.
  std::vector<std::string> origins{};
  /// The IP addresses of reverse proxies. A client that comes through one has the address in `X-Forwarded-For`.
  std::vector<std::string> proxies{};
  /// What a plain GET is answered with, by paths such as `/index.html`. `PATH.gz` is sent in place of `PATH` if it can
  /// be.
  std::map<std::string, std::string> files{};
  /// Hears of the first few origins that are refused, since a browser does not tell its page why.
  std::function<void(const std::string& origin)> on_refused_origin{};
};

struct WebListener : UdpListener {
  std::uint16_t web_port = 0;
};

/// One transport whose peers come over UDP or over WebSocket. The limits in `options` hold for each of the two. Fails
/// as `listen_udp` does.
Result<WebListener> listen_udp_and_websocket(std::string_view udp_address, std::string_view web_address,
                                             const TransportOptions& options = {}, WebOptions web = {});

/// Starts a connection to `HOST:PORT` with no TLS, as a bot or a test would. Fails as `dial_udp` does.
Result<std::unique_ptr<Transport>> dial_websocket(std::string_view address, const TransportOptions& options = {});

}  // namespace tidepool
