// Replicated lists. Each item is an entity in the list's own pool, chained to its holder.
#pragma once

#include "server/world/actor_pool.hpp"

namespace tidepool::detail {

/// The pool that holds one list's items for all the entities of a pool of that shape.
SlotPool::Shape item_pool_shape(const ListOptions& list, const SlotPool::Shape& holders);

inline ListHead& head_of(const Entity& holder, const Archetype& list) { return holder.pool->head(holder, list); }

/// `holder` must be active, and `list` one of its pool's. The item's members have their initial values.
Result<Entity*> add_item(Entity& holder, const Archetype& list);
/// `item` must be active.
void remove_item(Entity& item, Cause cause);
/// For a holder that is ending. They stay chained, so that its lists can be read until the tick ends.
void end_items(Entity& holder);
/// For a holder whose owner has changed.
void mark_owner_only_items(Entity& holder);

}  // namespace tidepool::detail
