// The seam between Tidepool and whatever carries its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "tidepool/time.hpp"

namespace tidepool {

namespace detail {
class EncryptedTransport;
}  // namespace detail

/// One connection of one transport. Never zero, and not used again.
using PeerId = std::uint64_t;

enum class Channel : std::uint8_t {
  control,  ///< Reliable and in order.
  state,    ///< One datagram each: may be lost, repeated or reordered, and never waits behind `control`.
};

enum class CloseReason : std::uint8_t {
  closed,       ///< The other side closed it.
  timed_out,    ///< One side fell silent for longer than the timeout.
  unreachable,  ///< It never opened: nothing answered.
  overloaded,   ///< The other side let the backlog pass its limit, or sent a message over `max_message_bytes`.
  // Only an encrypted transport gives these.
  tampered,      ///< A control message was changed, added or taken out on its way.
  wrong_server,  ///< It never opened: the server that answered has another key than the one expected.
  incompatible,  ///< It never opened: the two sides have no key exchange in common.
};

/// Receives what `Transport::poll` finds. It may call `send` and `close`.
class TransportListener {
 public:
  virtual ~TransportListener() = default;
  virtual void on_open(PeerId peer) = 0;
  /// `bytes` lasts until the call returns, and may have any alignment.
  virtual void on_message(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) = 0;
  /// The last call for a peer, unless this side closed it. A dial that fails gets this call alone.
  virtual void on_close(PeerId peer, CloseReason reason) = 0;
};

struct TransportOptions {
  Time timeout = std::chrono::seconds(30);         ///< Of silence on an open connection. Longer than a level load.
  Time connect_timeout = std::chrono::seconds(5);  ///< For a connection to open, from the first `poll`.
  std::size_t max_peers = 64;  ///< For a listener; over UDP, 1 to 4095. Further dials get no answer.
  std::size_t max_message_bytes =
      4 << 20;  ///< The largest control message that this side accepts. Over UDP, up to 8 MiB.
  std::size_t max_backlog_bytes = 16 << 20;  ///< Unacknowledged control bytes for each peer; 512 or more a message.
  /// For a listener on sockets: from one IP address, where an IPv6 /64 counts as one. Zero is unlimited.
  std::size_t max_peers_per_address = 0;
  bool loopback_only = false;  ///< Likewise: refuse an address that other machines can reach.
  /// Likewise: connections from one IP address that are half open, have sent no control message, or are
  /// closing. Unless it is zero, such connections also make way for new ones when all `max_peers` are taken.
  std::size_t max_pending_per_address = 0;
};

/// A server's transport has a peer for each client; a client's has one, the server. One thread uses it at a time.
/// A call that names a peer that is not open does nothing. Destroying a transport tells its peers, if one packet each
/// gets through, and may lose the last messages: `close` does not.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Reports what has happened since the last call. Never blocks, and does a bounded amount of work.
  virtual void poll(Time now, TransportListener& listener) = 0;
  /// Copies and queues a message. One on `Channel::state` that is over `max_datagram` is dropped.
  virtual void send(PeerId peer, Channel channel, std::span<const std::uint8_t> bytes) = 0;
  /// Puts what is queued on the wire.
  virtual void flush() = 0;
  /// Ends a connection once its control messages are delivered. The listener hears no more of it.
  virtual void close(PeerId peer) = 0;
  /// Whether a closed connection is still delivering. Keep polling until this is false to part cleanly.
  [[nodiscard]] virtual bool closing() const = 0;

  /// The largest message on `Channel::state`: from 512 to 1200 bytes for an open peer, else 0.
  [[nodiscard]] virtual std::size_t max_datagram(PeerId peer) const = 0;
  /// The peer's address, for logs and admission. Empty unless it is open.
  [[nodiscard]] virtual std::string address(PeerId peer) const = 0;
  /// How long before the last `poll` anything came from the peer, keep-alives included. For a client it also counts
  /// the time for which the server has not been hearing it. A client takes a long silence for a dropped link. Zero if
  /// the transport cannot tell.
  [[nodiscard]] virtual Time silence(PeerId /*peer*/) const { return {}; }
  /// How long the peer's newest state packet had been waiting when `poll` began. The round trip leaves that out. Zero
  /// if the transport cannot tell.
  [[nodiscard]] virtual Time state_age(PeerId /*peer*/) const { return {}; }
  /// Whether it runs in virtual time, as a `MemoryLink` does. A server on it runs jobs so that the run repeats. A
  /// transport that wraps another should pass it on.
  [[nodiscard]] virtual bool simulated() const { return false; }
  /// Null unless it is encrypted. A key or a token needs it, so a transport that wraps another should pass it on.
  [[nodiscard]] virtual detail::EncryptedTransport* encrypted() { return nullptr; }
};

}  // namespace tidepool
