// Where a life is at any tick, from its lines and those of its ancestors.
#pragma once

#include "client/mirror/mirror_life.hpp"

namespace tidepool::detail {

/// Relative to its present parent's socket, if it has a parent.
Transform relative_at(const MirrorLife& life, double tick);
Transform world_at(const MirrorLife& life, double tick, int ancestors_left = kMaxAncestors);
/// At the render time, unless it or an ancestor is predicted.
Transform rendered(const MirrorLife& life, int ancestors_left = kMaxAncestors);

/// Call it before the life takes another parent or socket at `tick`. Its lines are in a frame that no longer applies,
/// so they give way to where they put it in the world, through `confirmed`.
void leave_frame(MirrorLife& life, Tick confirmed, Tick tick, bool jumped);

}  // namespace tidepool::detail
