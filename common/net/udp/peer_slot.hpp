// One of an ENet host's peers, with what ENet does not track for it. docs/transport.md explains the settings.
#pragma once

#include <enet/enet.h>
#include <array>
#include <optional>

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/base/store.hpp"
#include "common/net/limits.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

inline constexpr enet_uint8 kControlChannel = 0;
inline constexpr enet_uint8 kStateChannel = 1;
inline constexpr std::size_t kChannelCount = 2;

/// ENet fragments a packet that is over the MTU less this, and sends the fragments reliably whatever its flags say.
inline constexpr std::size_t kEnetOverhead = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);
/// A peer's MTU is the least that ENet allows, and the largest only while a state packet that needs it is queued. So
/// control messages get through any path, and no datagram is large unless the sender of state chose that.
inline constexpr enet_uint32 kLeastMtu = ENET_PROTOCOL_MINIMUM_MTU, kLargestMtu = kMaxDatagram + kEnetOverhead;
inline constexpr std::size_t kFragmentBytes = kLeastMtu - kEnetOverhead;
static_assert(kFragmentBytes >= kMinDatagram);

struct PeerSlot;
class UdpTransport;

/// Pooled storage for a queued state packet. ENet would take a large block from the heap for each.
struct DatagramBuffer {
  Store<DatagramBuffer>* home = nullptr;
  PeerSlot* slot = nullptr;
  std::array<std::uint8_t, kMaxDatagram> bytes{};
};
using DatagramStore = Store<DatagramBuffer>;

/// Our state for one ENet peer. The peer's `data` points to it, so it must not move, and must outlive the host.
struct PeerSlot {
  enum class Phase : std::uint8_t {
    free,
    dialing,
    half_open,  ///< It has asked to connect, and not yet acknowledged the answer.
    open,
    closing,
  };

  /// Takes the timeouts away from ENet, whose clock can jump, and overrules the MTU that the other side chose.
  void configure(Time timeout) const;
  /// Queues a message.
  void send(Channel channel, std::span<const std::uint8_t> bytes, DatagramStore& datagrams);
  /// Frees the peer at once, with one packet that carries `goodbye` if there is one.
  void drop(std::optional<enet_uint32> goodbye) const;
  /// Whether a datagram has come from the peer since the last call.
  [[nodiscard]] bool take_heard() const;
  /// Stops ENet's doubling of the wait before each resend, which would leave a healed link idle for as long again.
  void cap_backoff() const;
  /// For a client: keeps `unanswered` up to date, and pings more often once an answer is overdue.
  void watch_answers(Time now);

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
  std::size_t large_packets = 0;  ///< Queued, and needing more than the least MTU.
  Time state_age{};
  Time unanswered{};  ///< The time since the peer last acknowledged anything, less this side's own stalls.
  Time answers_watched{}, pinged{};
  enet_uint32 last_answer = 0;  ///< By ENet's clock.
};

}  // namespace tidepool::detail
