// Recast's steps from triangles to polygons.
#pragma once

#include "gameplay/navigation/detour.hpp"
#include "gameplay/navigation/tiling.hpp"

namespace tidepool::detail {

/// Every surface that is flat and roomy enough, whether anyone could get there or not.
Result<NavMeshPointer> build_tiles(const Tiling& tiling);

}  // namespace tidepool::detail
