// A checksum of a keyed array's items, by which a client detects a desync. It finds faults, not forgery.
#pragma once

#include "common/snapshot/item.hpp"

namespace tidepool::detail {

class Checksum {
 public:
  static constexpr int kBits = 16;

  /// Sums the array as of `key`. The key is part of the sum, so a difference that one sum misses, the next finds.
  explicit Checksum(Tick key) : key_(key), sum_(static_cast<std::uint64_t>(key)) {}

  /// Add the items in the order of their slots.
  void add(std::size_t slot, const Item& item) {
    // A one-shot ends with no delta, so a reader may still list it.
    if (const Tick expiry = item.expiry(); expiry != 0 && expiry <= key_) return;
    mix(2 * slot + static_cast<std::uint64_t>(item.layout->part));
    mix(item.id.bits());
    mix(static_cast<std::uint64_t>(item.born));
    if (item.layout->has_motion) {
      mix(item.motion.position);
      mix(item.motion.rotation);
    }
    for (const Word word : item.words) mix(word);
  }

  [[nodiscard]] std::uint64_t value() const { return sum_ * kOdd >> (64 - kBits); }

 private:
  static constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;

  void mix(std::uint64_t word) { sum_ = std::rotl((sum_ ^ word) * kOdd, 29); }
  void mix(const LinearSegment& segment) {
    mix(static_cast<std::uint64_t>(segment.since));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      mix(std::uint64_t{static_cast<std::uint32_t>(segment.start[axis])} << 32 |
          static_cast<std::uint32_t>(segment.rate[axis]));
    }
  }

  Tick key_;
  std::uint64_t sum_;
};

}  // namespace tidepool::detail
