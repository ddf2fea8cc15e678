// One tick's change to an item, encoded once for all the arrays that list it.
#pragma once

#include "common/snapshot/keyed_array.hpp"

namespace tidepool::detail {

/// Encodes the difference, and makes those pieces of `motion` and `words` the item's state. `curving` is as for
/// `Space::write_position_change`.
inline Change apply_change(KeyedItem& item, Pieces pieces, const Motion& motion, const std::vector<Word>& words,
                           const Space& space, Scratch& scratch, Tick now, bool curving = false) {
  BitWriter& out = scratch.changes;
  const std::size_t first = out.bit_count();
  write_pieces(out, pieces);
  if ((pieces & kPosition) != 0) {
    space.write_position_change(out, item.motion.position, motion.position, curving, item.trend, now);
    item.motion.position = motion.position;
    item.motion_key = now;
  }
  if ((pieces & kRotation) != 0) {
    space.write_rotation_change(out, item.motion.rotation, motion.rotation, now);
    item.motion.rotation = motion.rotation;
    item.motion_key = now;
  }
  if ((pieces & kFields) != 0) {
    write_fields(out, *item.layout, item.words.data(), words.data());
    item.words = words;
    item.fields_key = now;
  }
  return {static_cast<std::uint32_t>(first), static_cast<std::uint16_t>(out.bit_count() - first),
          static_cast<std::uint16_t>(item.id.pool_number())};
}

}  // namespace tidepool::detail
