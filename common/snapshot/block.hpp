// Constants that both ends of a keyed array share. A block is a delta, a catch-up snapshot or an unsubscribe, and
// docs/protocol.md has the layout of each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tidepool/time.hpp"

namespace tidepool::detail {

inline constexpr std::size_t kArraySlots = 64;
/// A block that names this slot ends there, with the checksum of the array as the block leaves it.
inline constexpr std::size_t kChecksumSlot = kArraySlots;

/// The key of a reader that has nothing yet. Every real tick is above it.
inline constexpr Tick kNoKey = 0;

/// What a delta does to a slot, when it does not simply change its item.
enum class DeltaOp : std::uint8_t {
  add,
  leave,  ///< The entity goes on, in another array or in none.
  end,
  add_and_end,  ///< Added and ended in one tick.
};

/// What a snapshot says of a slot.
enum class SnapshotOp : std::uint8_t { vacant, whole, update };

inline constexpr int kOpBits = 2;

}  // namespace tidepool::detail
