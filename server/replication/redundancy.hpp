// Chooses how one client's state is guarded against loss, from what its link has lately lost. docs/protocol.md has the
// rules.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tidepool::detail {

class Redundancy {
 public:
  explicit Redundancy(int tick_rate);

  /// Call it for each lost packet, in order. `follows` says that the one before it was lost too.
  void count_loss(bool follows);
  /// Call it once in each tick, with what the tick before sent, not counting parity. `round_trip` is in ticks.
  void update(std::size_t packets, std::size_t bytes, float round_trip) {
    packets_ = packets_ * kept_ + static_cast<float>(packets);
    frame_bytes_ += (static_cast<float>(copies_ ? bytes / 2 : bytes) - frame_bytes_) / 16;
    if (lost_ > 0) choose(round_trip);
  }

  /// Whether each delta is sent again in the next tick.
  [[nodiscard]] bool copies() const { return copies_; }
  /// The most packets for one parity packet. Zero if there is no parity.
  [[nodiscard]] std::size_t parity_group() const { return parity_group_; }

 private:
  void choose(float round_trip);

  float kept_;  ///< The fraction of each count that outlasts a tick.
  float packets_ = 0;
  float lost_ = 0;
  float bursts_ = 0;  ///< Runs of lost packets, of one or more.
  float frame_bytes_ = 0;
  std::uint8_t burst_length_ = 0;
  std::uint8_t parity_group_ = 0;
  bool copies_ = false;
};

}  // namespace tidepool::detail
