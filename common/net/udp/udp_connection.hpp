// One connection over UDP: its route, its keep-alives and its control channel.
#pragma once

#include "common/net/udp/datagram_header.hpp"
#include "common/net/udp/reliable_channel.hpp"
#include "common/platform/udp_socket.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

/// UDP payloads, without the headers of UDP and IP.
struct UdpTraffic {
  std::uint64_t datagrams = 0, bytes = 0;
};

class UdpConnection {
 public:
  enum class Phase : std::uint8_t {
    opening,
    open,
    closing,  ///< This side has closed it, and is delivering its last messages.
    parting,  ///< They are delivered, and the goodbye has not been answered.
    ended,
  };
  struct Setup {
    const UdpSocket* socket = nullptr;
    SocketRoute route{};
    std::uint32_t id = 0;
    bool dials = false;
    Time start{};  ///< A dial may be for later.
  };

  UdpConnection(const Setup& given, const TransportOptions& options, UdpTraffic& sent);
  UdpConnection(const UdpConnection&) = delete;
  UdpConnection& operator=(const UdpConnection&) = delete;

  void transmit(DatagramKind kind, std::span<const std::uint8_t> payload = {}) const;
  /// Notes that a datagram has come.
  void hear(const DatagramHeader& header, Time now);
  /// Runs the control channel, with a datagram for it if one has come.
  void service(Time now, std::span<std::uint8_t> datagram = {});
  /// Sends the resends and pings that are due.
  void keep_alive(Time now);
  void enter(Phase next, Time now);

  /// As `Transport::silence`.
  [[nodiscard]] Time silence(Time now) const;
  /// Whether it has yet to send a control message, or is on its way out.
  [[nodiscard]] bool pending() const { return phase != Phase::open || !spoke; }
  [[nodiscard]] const SocketAddress& remote() const { return setup.route.remote; }

  const Setup setup;
  ReliableChannel control;
  PeerId peer = 0;
  Phase phase = Phase::opening;
  Time since;  ///< When the phase began.
  Time heard;
  Time state_age{};
  bool spoke = false;
  bool unflushed = false;

 private:
  void advance(Time now);

  UdpTraffic& sent_;
  Time ping_interval_;
  bool spin_;
  Time unanswered_{};  ///< The time since the spin bit last flipped, less this side's own stalls.
  Time advanced_, pinged_, probed_;
};

}  // namespace tidepool::detail
