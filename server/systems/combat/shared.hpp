// Small things that the stock rules share.
#pragma once

#include <algorithm>
#include <limits>

#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::detail {

/// Null unless the pool has an int field of that name.
inline const Column* find_counter(const Archetype& pool, std::string_view name) {
  const Column* column = pool.find(name);
  return column != nullptr && column->codec.type() == FieldType::integer ? column : nullptr;
}

/// An int field in a row of words, as a count from zero.
inline int read_counter(const Word* row, const Column& column) {
  const auto value = held<std::int64_t>(column.codec.load(row + column.offset));
  return static_cast<int>(std::clamp<std::int64_t>(value, 0, std::numeric_limits<int>::max()));
}

/// Adds to an int field as far as its range allows, which is no clamped write. Gives what it added.
inline std::int64_t add_to_counter(Life& life, const Column& column, std::int64_t amount) {
  const auto was = held<std::int64_t>(column.codec.load(life.words + column.offset));
  Word fitted = 0;
  column.codec.store(was + amount, &fitted);
  write_word(life, column.offset, fitted);
  return held<std::int64_t>(column.codec.load(&fitted)) - was;
}

inline bool are_friends(const Instigator& one, const Life& other) {
  return (one.team != 0 && one.team == other.team()) || (one.player && one.player == other.owner);
}

/// Counts a refusal if it has none. A full pool is an ordinary thing in a fight, and its error would allocate.
inline bool claim_room(ActorPool& pool) {
  const bool room = !pool.full() || pool.world().catalog().desc(pool.archetype()).when_full == WhenFull::recycle;
  if (!room) pool.count_refusal();
  return room;
}

/// Nothing is played from a null or full pool, and then it gives null.
inline Life* play_effect(ActorPool* pool, Vec3 position, Quat rotation, PlayerId owner) {
  if (pool == nullptr || !claim_room(*pool)) return nullptr;
  WorldState& world = pool->world();
  const auto effect = world.activate(*pool, {.transform = {.position = position, .rotation = rotation},
                                             .owner = world.find_player(owner) != nullptr ? owner : PlayerId()});
  return effect ? *effect : nullptr;
}

inline void set_prediction_key(Life* life, Word key) {
  const Column* column = life != nullptr ? life->pool->archetype().prediction_key : nullptr;
  if (column != nullptr) write_word(*life, column->offset, key);
}

}  // namespace tidepool::detail
