// Notices when a client's path loses large packets and carries small ones, as some tunnels do.
#pragma once

#include <vector>

#include "common/protocol/state_packet.hpp"

namespace tidepool::detail {

/// Keeps the sizes of lost packets until one as large arrives. On a link that loses packets of any size that is soon,
/// so several such sizes are a sign that the path has a size limit.
class PathMtu {
 public:
  /// The payload that fits the smallest datagram that IPv4 guarantees.
  static constexpr std::size_t kSmallPacket = 488;

  explicit PathMtu(int tick_rate);

  /// The largest packet to send in this tick, of the `most` that the transport takes.
  [[nodiscard]] std::size_t limit(std::size_t most, Tick now) const { return now < small_until_ ? kSmallPacket : most; }
  /// Whether even small packets have long been lost for their size, while tiny ones arrive.
  [[nodiscard]] bool blocked(Tick now) const {
    return lost_.size() == kMostLost && now - full_since_ > Tick{kBlockedSeconds} * tick_rate_;
  }

  /// Call one of these for each packet, in the order sent.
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
