// Notices when a client's path loses large packets and carries small ones, as some tunnels do.
#pragma once

#include <vector>

#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {

/// It keeps the sizes of lost packets until one as large arrives. On a link that loses packets of any size that is
/// soon, so several of them are a sign of the path's limit.
class PathMtu {
 public:
  /// What fits the least datagram that IPv4 carries.
  static constexpr std::size_t kSmallPacket = 488;

  explicit PathMtu(int tick_rate);

  /// The largest packet to send in this tick, of the `most` that the transport takes.
  [[nodiscard]] std::size_t limit(std::size_t most, Tick now) const { return now < small_until_ ? kSmallPacket : most; }
  /// For a long time even small packets have been lost for their size, while tiny ones arrive.
  [[nodiscard]] bool blocked(Tick now) const {
    return lost_.size() == kMostLost && now - full_since_ > Tick{kBlockedSeconds} * tick_rate_;
  }

  /// For each packet, in the order sent.
  void on_lost(std::size_t bytes, Tick now);
  void on_arrived(std::size_t bytes, Tick now) {
    if (!lost_.empty()) clear_through(bytes, now);
  }

 private:
  static constexpr std::size_t kMostLost = 32;
  static constexpr int kBlockedSeconds = 15;

  void clear_through(std::size_t bytes, Tick now);
  void shrink(Tick now);

  std::vector<std::uint16_t> lost_;
  Tick full_since_ = 0;
  Tick small_until_ = 0;
  int hold_seconds_ = 0;  ///< How long packets last stayed small. Zero once large ones are known to arrive.
  int run_ = 0;           ///< Losses since the last arrival.
  int tick_rate_;
};

}  // namespace tidepool::detail
