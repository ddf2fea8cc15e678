// Where a life is at any tick, from its lines and those of its ancestors.
#pragma once

#include "client/mirror/mirror_life.hpp"

namespace tidepool::detail {

/// The parent and socket that the user has been told of.
Frame told_frame(const MirrorLife& life);

/// Relative to the socket that it had at that tick, if it had a parent.
Transform relative_at(const MirrorLife& life, double tick);
Transform world_at(const MirrorLife& life, double tick, int ancestors_left = kMaxAncestors);
/// At the render time, unless it or an ancestor is predicted.
Transform rendered(const MirrorLife& life, int ancestors_left = kMaxAncestors);
/// `world_at`, or with no tick `rendered`, relative to the socket of `told_frame`.
Transform offset_in_told_frame(const MirrorLife& life, std::optional<double> tick);

/// Call it before the life takes another parent or socket at `tick`. The old parent may be gone by the time that those
/// ticks are drawn, so it notes where its lines put it in the world, through `confirmed`.
void leave_frame(MirrorLife& life, Tick confirmed, Tick tick, bool jumped);

}  // namespace tidepool::detail
