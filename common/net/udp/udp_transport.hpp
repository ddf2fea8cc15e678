// The unencrypted UDP transport, over one ENet host.
#pragma once

#include <enet/enet.h>

#include <memory>
#include <vector>

#include "common/net/udp/peer_slot.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

struct HostDeleter {
  void operator()(ENetHost* host) const { enet_host_destroy(host); }
};
using Host = std::unique_ptr<ENetHost, HostDeleter>;

class UdpTransport final : public Transport {
 public:
  UdpTransport(Host host, const TransportOptions& options);
  UdpTransport(const UdpTransport&) = delete;
  UdpTransport& operator=(const UdpTransport&) = delete;
  ~UdpTransport() override;

  /// Makes this a client's transport, which accepts no connections. Call it once, before `poll`.
  void dial(const ENetAddress& server);

  [[nodiscard]] const ENetHost& host() const { return *host_; }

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
  struct PacketDeleter {
    void operator()(ENetPacket* packet) const { enet_packet_destroy(packet); }
  };
  using Packet = std::unique_ptr<ENetPacket, PacketDeleter>;
  struct Arrival {
    PeerId peer = 0;
    enet_uint8 channel = 0;
    Packet packet;
  };

  [[nodiscard]] bool is_open(PeerId peer) const;
  [[nodiscard]] bool is_client() const { return host_->duplicatePeers == 0; }
  void assign_id(PeerSlot& slot);

  /// ENet calls it with each datagram before reading it. Returning 1 makes ENet skip the datagram.
  static int ENET_CALLBACK intercept(ENetHost* host, ENetEvent* event);
  void save_final_messages(const PeerSlot& slot);
  [[nodiscard]] bool accept_connect(const ENetAddress& from, enet_uint32 connect_id);

  void drain_socket(TransportListener& listener);
  void handle(const ENetEvent& event, TransportListener& listener);
  void open(PeerSlot& slot, TransportListener& listener);
  void receive(const Arrival& arrival, TransportListener& listener);
  void watch(PeerSlot& slot, Time now, TransportListener& listener);
  void overload(PeerSlot& slot);

  TransportOptions options_;
  std::vector<PeerSlot> slots_;
  DatagramStore datagrams_;
  Host host_;  ///< It comes after those two, because freeing its packets updates them.
  std::uint64_t connections_ = 0;
  bool polled_ = false;
  Time next_watch_ = Time::min();
  std::chrono::system_clock::time_point poll_began_;  ///< By the clock that datagrams are stamped with.
  std::vector<PeerId> overloaded_;                    ///< Not yet reported.
  std::vector<Arrival> final_messages_;  ///< Saved from peers that disconnected during the present ENet call.
};

}  // namespace tidepool::detail
