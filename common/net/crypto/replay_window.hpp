// Remembers which recent state packets have arrived, so that a replayed one is dropped.
#pragma once

#include <bitset>
#include <cstdint>

namespace tidepool::detail {

class ReplayWindow {
 public:
  /// A packet that this many later ones have overtaken counts as lost.
  static constexpr std::uint64_t kSize = 1024;

  /// Expands the low `bits` of a counter to the first such counter from the start of the window on.
  [[nodiscard]] std::uint64_t widen(std::uint64_t low, int bits) const {
    const std::uint64_t oldest = end_ > kSize ? end_ - kSize : 0;
    return oldest + ((low - oldest) & ((std::uint64_t{1} << bits) - 1));
  }
  /// `has` and `add` take a counter that `widen` returned.
  [[nodiscard]] bool has(std::uint64_t counter) const { return counter < end_ && seen_[counter % kSize]; }
  /// Call it only once the packet is authenticated, or junk could move the window.
  void add(std::uint64_t counter) {
    if (counter >= end_ + kSize) {
      seen_.reset();
      end_ = counter;
    }
    for (; end_ <= counter; ++end_) seen_[end_ % kSize] = false;
    seen_[counter % kSize] = true;
  }

 private:
  std::uint64_t end_ = 0;  ///< One past the newest.
  std::bitset<kSize> seen_;
};

}  // namespace tidepool::detail
