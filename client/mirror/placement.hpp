// Computes an entity's transform at any tick, from its motion segments and those of its ancestors.
#pragma once

#include "client/mirror/mirror_entity.hpp"

namespace tidepool::detail {

/// The parent and socket that the user has been told of.
Frame delivered_frame(const MirrorEntity& entity);

/// Relative to the socket that it had at that tick, if it had a parent.
Transform relative_at(const MirrorEntity& entity, double tick);
Transform world_at(const MirrorEntity& entity, double tick, int ancestors_left = kMaxAncestors);
/// At the render time, unless it or an ancestor is predicted.
Transform rendered(const MirrorEntity& entity, int ancestors_left = kMaxAncestors);
/// `world_at`, or with no tick `rendered`, relative to the socket of `delivered_frame`.
Transform offset_in_delivered_frame(const MirrorEntity& entity, std::optional<double> tick);

/// Call it before the entity takes another parent or socket at `tick`. The old parent may be gone by the time that
/// those ticks are drawn, so it notes where its segments put it in the world, through `confirmed`.
void leave_frame(MirrorEntity& entity, Tick confirmed, Tick tick, bool teleported);

}  // namespace tidepool::detail
