// Tracks which state packets have arrived, to build acks and to measure loss.
#pragma once

#include <vector>

#include "common/protocol/client_packet.hpp"

namespace tidepool::detail {

/// It also works out the complete tick: the newest through which the client is known to have every change.
class AckTracker {
 public:
  explicit AckTracker(Sequence first, Tick complete = 0)
      : newest_(first - 1), accounted_(first - 1), complete_(complete), window_(kPacketWindow) {}

  /// False for a packet that has come before, or is too old to tell.
  [[nodiscard]] bool is_new(Sequence sequence) const;
  /// Call it once all of the packet's records have been applied, or are held for later.
  void add(const PacketHeader& header);
  /// `total` is how many lost packets parity has rebuilt. They were added like any other, but count as lost.
  void count_rebuilt(std::uint64_t total);

  [[nodiscard]] Sequence newest() const { return newest_; }
  [[nodiscard]] Tick complete_tick() const { return complete_; }
  [[nodiscard]] Ack ack() const;
  /// The fraction of the last few hundred packets that did not come.
  [[nodiscard]] double loss() const { return loss_; }

 private:
  struct Receipt {
    Sequence sequence = INT64_MIN;
    Tick tick = 0;
    bool first = false;
    bool completes = false;  ///< It ends a frame that left nothing for later.
  };

  [[nodiscard]] const Receipt* find(Sequence sequence) const;
  void add_to_ranges(Sequence sequence);
  void skip_settled();
  void count_losses();

  Sequence newest_;
  /// Each packet up to this one has come, or is of a tick through which the mirror is complete without it.
  Sequence accounted_;
  Tick complete_;
  Sequence counted_ = newest_;
  std::uint64_t rebuilt_ = 0;
  double count_ = 0;
  double loss_ = 0;
  std::vector<Receipt> window_;
  std::vector<Ack::Range> ranges_;  ///< Newest first.
};

}  // namespace tidepool::detail
