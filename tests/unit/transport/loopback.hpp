// Stand-ins on loopback for a network, and for a peer that is not Tidepool.
#pragma once

#include <enet/enet.h>

#include <cstdint>
#include <deque>
#include <optional>

#include "tests/unit/transport/rig.hpp"

namespace tidepool::test {

class Socket {
 public:
  struct Datagram {
    std::uint16_t port = 0;
    Bytes bytes{};
  };

  /// Binds a free port.
  Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  [[nodiscard]] std::uint16_t port() const;
  void send(Datagram datagram) const;
  [[nodiscard]] std::optional<Datagram> receive() const;

 private:
  ENetSocket socket_;
};

/// Stands between a rig's server and the one client that dials next. It moves as the rig steps.
class Relay {
 public:
  explicit Relay(UdpRig& rig);

  Time delay{};       ///< Each way.
  bool down = false;  ///< Loses everything.
  std::size_t largest_datagram = 0;

 private:
  struct Waiting {
    Time due;
    Socket::Datagram datagram;
  };

  void pump();

  Socket socket_;
  std::uint16_t server_port_;
  std::uint16_t client_port_ = 0;
  std::deque<Waiting> waiting_;
};

/// A plain ENet client, which chooses settings that Tidepool's never does.
class RawClient {
 public:
  struct Options {
    std::size_t channels = 2;
    enet_uint32 mtu = ENET_HOST_DEFAULT_MTU;
    enet_uint32 bytes_per_second = 0;  ///< What it claims that it can receive.
  };

  RawClient(std::uint16_t port, const Options& options);
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;
  ~RawClient();

  void service();

  ENetHost* host;
  ENetPeer* peer;
  bool disconnected = false;
  std::vector<enet_uint32> packet_flags;  ///< Of each packet received.
};

}  // namespace tidepool::test
