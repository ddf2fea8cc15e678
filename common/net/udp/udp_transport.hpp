// The unencrypted UDP transport: a table of connections over one socket for each local address.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "common/net/udp/udp_connection.hpp"

namespace tidepool::detail {

using UdpSockets = std::vector<std::unique_ptr<UdpSocket>>;

class UdpTransport final : public Transport {
 public:
  /// A peer's id is a serial number above the index of its slot.
  static constexpr std::size_t kMaxPeers = 4095;

  /// With no `servers` it listens. Otherwise it dials each in turn, and keeps the first that answers. There must be a
  /// socket of each one's family.
  UdpTransport(UdpSockets sockets, std::vector<SocketAddress> servers, const TransportOptions& options);
  UdpTransport(const UdpTransport&) = delete;
  UdpTransport& operator=(const UdpTransport&) = delete;
  ~UdpTransport() override;

  [[nodiscard]] const UdpTraffic& sent() const { return sent_; }

  void poll(Time now, TransportListener& listener) override;
  void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) override;
  void flush() override;
  void close(PeerId peer) override;
  [[nodiscard]] bool closing() const override;
  [[nodiscard]] std::size_t max_datagram(PeerId peer) const override;
  [[nodiscard]] std::string address(PeerId peer) const override;
  [[nodiscard]] Time silence(PeerId peer) const override;
  [[nodiscard]] Time state_age(PeerId peer) const override;

 private:
  /// A connection's id, and the address that it comes from.
  using Sender = std::pair<std::uint32_t, SocketAddress>;
  /// It has a random key, so that senders cannot choose ids that collide.
  struct SenderHash {
    SenderHash();
    std::size_t operator()(const Sender& sender) const;
    std::array<std::uint8_t, 16> key{};
  };

  using Phase = UdpConnection::Phase;

  /// Null unless it is open.
  [[nodiscard]] UdpConnection* find(PeerId peer) const;
  UdpConnection& add(const UdpConnection::Setup& setup);
  /// Frees its slot, with one datagram of that kind if there is one.
  void drop(UdpConnection& connection, std::optional<DatagramKind> goodbye);
  /// The same, and tells the listener at the end of the poll, unless this side closed it or never heard of it.
  void end(UdpConnection& connection, std::optional<DatagramKind> goodbye, CloseReason reason);

  void start_dialing();
  UdpConnection* accept(const UdpSocket& socket, const SocketRoute& route, std::uint32_t id);
  void receive(const UdpSocket& socket, const UdpSocket::Datagram& datagram, TransportListener& listener);
  void receive_control(UdpConnection& connection, std::span<std::uint8_t> payload, TransportListener& listener);
  void open(UdpConnection& connection, TransportListener& listener);
  void watch(UdpConnection& connection);

  TransportOptions options_;
  UdpSockets sockets_;
  std::vector<SocketAddress> servers_;
  UdpTraffic sent_;
  std::vector<std::unique_ptr<UdpConnection>> slots_;
  std::unordered_map<Sender, UdpConnection*, SenderHash> by_sender_;
  std::vector<std::unique_ptr<UdpConnection>> ended_;  ///< Kept for a moment, since a callback may end one.
  std::vector<std::pair<PeerId, CloseReason>> unreported_;
  std::vector<PeerId> unflushed_;
  std::uint64_t connections_ = 0;
  Time now_{};                                        ///< When the last poll began.
  std::chrono::system_clock::time_point poll_began_;  ///< The same, by the clock that datagrams are stamped with.
  Time next_watch_ = Time::min();
};

}  // namespace tidepool::detail
