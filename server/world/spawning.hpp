// Activations by the stock rules, for which a full pool is no error.
#pragma once

#include "server/world/audience.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

/// Whether the pool can activate one actor after `waiting` others. Counts a refusal if not. A full pool is an ordinary
/// thing in a fight, and its error would allocate.
inline bool claim_room(ActorPool& pool, std::uint32_t waiting = 0) {
  const PoolDesc& desc = pool.world().catalog().desc(pool.archetype());
  const bool room = pool.stats().active + waiting < desc.max_slots() || desc.when_full == WhenFull::recycle;
  if (!room) pool.count_refusal();
  return room;
}

/// Nothing is played from a null or full pool, and then it gives null. Only those who may see `source` see it.
inline Entity* play_effect(ActorPool* pool, const Entity& source, Vec3 position, Quat rotation, PlayerId owner) {
  if (pool == nullptr || !claim_room(*pool)) return nullptr;
  WorldState& world = pool->world();
  // What is attached may have hung out over the bounds.
  position = clamp_to(position, world.catalog().manifest().bounds);
  const auto effect = world.activate(*pool, {.transform = {.position = position, .rotation = rotation},
                                             .owner = world.find_player(owner) != nullptr ? owner : PlayerId()});
  if (!effect) return nullptr;
  hide_like(**effect, source);
  return *effect;
}

inline void set_prediction_key(Entity* entity, Word key) {
  const Column* column = entity != nullptr ? entity->pool->archetype().prediction_key : nullptr;
  if (column != nullptr) write_word(*entity, column->offset, key);
}

}  // namespace tidepool::detail
