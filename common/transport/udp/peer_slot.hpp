// One of an ENet host's peers, with what ENet does not track for it. docs/transport.md explains the settings.
#pragma once

#include <enet/enet.h>
#include <array>
#include <optional>

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/base/store.hpp"
#include "common/transport/limits.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

inline constexpr enet_uint8 kControlChannel = 0;
inline constexpr enet_uint8 kStateChannel = 1;
inline constexpr std::size_t kChannelCount = 2;

/// ENet fragments a packet that is over the MTU less this, and sends the fragments reliably whatever its flags say.
inline constexpr std::size_t kEnetOverhead = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);
inline constexpr enet_uint32 kMtu = kMaxDatagram + kEnetOverhead;
static_assert(ENET_PROTOCOL_MINIMUM_MTU - kEnetOverhead >= kMinDatagram,
              "ENet raises every peer's MTU to its minimum, which must leave room for the promised datagram");

class UdpTransport;

/// The bytes of queued state packets. ENet would take a large block from the heap for each.
struct DatagramBuffer {
  Store<DatagramBuffer>* home = nullptr;
  std::array<std::uint8_t, kMaxDatagram> bytes{};
};
using DatagramStore = Store<DatagramBuffer>;

/// Its peer's `data` points to it, so it must not move, and must outlive the host.
struct PeerSlot {
  enum class Phase : std::uint8_t {
    free,
    dialing,
    half_open,  ///< It has asked to connect, and not yet acknowledged the answer.
    open,
    closing,
  };

  /// Takes the timeouts away from ENet, whose clock can jump, and bounds the MTU that the other side chose.
  void configure(Time timeout) const;
  /// Queues a message.
  void send(Channel channel, std::span<const std::uint8_t> bytes, DatagramStore& datagrams);
  /// Frees the peer at once, with one packet that carries `goodbye` if there is one.
  void drop(std::optional<enet_uint32> goodbye) const;
  /// Whether a datagram has come from the peer since the last call.
  [[nodiscard]] bool take_heard() const;
  /// Stops ENet's doubling of the wait before each resend, which would leave a healed link idle for as long again.
  void cap_backoff() const;
  [[nodiscard]] std::size_t max_datagram() const { return peer->mtu - kEnetOverhead; }

  UdpTransport* owner = nullptr;
  ENetPeer* peer = nullptr;
  PeerId id = 0;
  Phase phase = Phase::free;
  bool oversize = false;  ///< It has begun a message that is over the limit.
  bool spoke = false;     ///< It has sent a control message.
  Time opened{};
  enet_uint32 connect_id = 0;  ///< Tells one half-open connection from the next.
  Time since{};                ///< When it was last heard, if it is open; else when the phase began.
  std::size_t backlog = 0;
};

}  // namespace tidepool::detail
