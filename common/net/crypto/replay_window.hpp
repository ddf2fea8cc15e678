// Which of the recent state packets have come already.
#pragma once

#include <bitset>
#include <cstdint>

namespace tidepool::detail {

class ReplayWindow {
 public:
  /// A packet that this many later ones have overtaken counts as lost.
  static constexpr std::uint64_t kSize = 1024;

  /// The counter that ends in these low `bits`: one in the window, or else the first after it.
  [[nodiscard]] std::uint64_t widen(std::uint64_t low, int bits) const {
    const std::uint64_t oldest = end_ > kSize ? end_ - kSize : 0;
    return oldest + ((low - oldest) & ((std::uint64_t{1} << bits) - 1));
  }
  /// Each takes a counter that `widen` gave.
  [[nodiscard]] bool has(std::uint64_t counter) const { return counter < end_ && seen_[counter % kSize]; }
  /// Only once the packet has proved genuine, or junk could push the window away.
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
