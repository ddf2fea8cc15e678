// A network inside one process, in virtual time. The same seed and the same calls give the same run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "tidepool/link_faults.hpp"
#include "tidepool/transport.hpp"

namespace tidepool {

enum class Direction : std::uint8_t { to_client, to_server };

/// One server and any number of clients, all on one thread. Each end's time is what it last gave to `poll`; give all
/// ends one clock. The ends may outlive the link, and each other. A message leaves at `send`, and arrives at the first
/// `poll` that is at least its delay later. To play a crash, stop polling an end: destroying it tells its peers.
class MemoryLink {
 public:
  /// Sees every message as it is sent, before any fault. Returning false loses one on `Channel::state`.
  using Tap = std::function<bool(PeerId client, Direction direction, Channel channel, std::span<const std::uint8_t>)>;

  struct ClientEnd {
    std::unique_ptr<Transport> transport{};
    PeerId peer = 0;  ///< What both ends call this connection.
  };

  explicit MemoryLink(std::uint64_t seed);

  /// The server's end. A second call replaces the first, whose peers time out.
  [[nodiscard]] std::unique_ptr<Transport> listen(const TransportOptions& options = {});
  /// A new client's end, which starts to connect at its first `poll`. `faults` apply both ways.
  [[nodiscard]] ClientEnd dial(const LinkFaults& faults = {}, const TransportOptions& options = {});

  /// For packets sent from now on.
  void set_faults(PeerId client, Direction direction, const LinkFaults& faults);
  void set_faults(PeerId client, const LinkFaults& both_ways);
  void set_tap(Tap tap);

  /// Hands `bytes` to the receiver's next `poll` as if the other end had sent them, past the tap and the faults.
  /// With a tap that keeps and loses a packet, this delivers it as late as a test likes.
  void inject(PeerId client, Direction direction, Channel channel, std::span<const std::uint8_t> bytes);

  /// Every byte handed to `send` for this connection, lost or not.
  [[nodiscard]] std::uint64_t bytes_sent(PeerId client, Direction direction) const;

  struct Network;

 private:
  std::shared_ptr<Network> network_;
};

}  // namespace tidepool
