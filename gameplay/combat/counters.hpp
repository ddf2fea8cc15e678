// Reads and changes the int fields that the stock rules use as counters: health, ammunition and score.
#pragma once

#include <algorithm>
#include <limits>

#include "server/world/fields.hpp"

namespace tidepool::detail {

/// An int field in a row of words, as a count from zero.
inline int read_counter(const Word* row, const Column& column) {
  const auto value = held<std::int64_t>(column.codec.load(row + column.offset));
  return static_cast<int>(std::clamp<std::int64_t>(value, 0, std::numeric_limits<int>::max()));
}

/// Adds to an int field as far as its range allows, whether or not it saturates. Gives what it added.
inline std::int64_t add_to_counter(Entity& entity, const Column& column, std::int64_t amount) {
  const auto was = held<std::int64_t>(column.codec.load(entity.words + column.offset));
  Word fitted = 0;
  column.codec.store(was + amount, &fitted);
  write_word(entity, column.offset, fitted);
  return held<std::int64_t>(column.codec.load(&fitted)) - was;
}

}  // namespace tidepool::detail
