#pragma once

#include "tidepool/geometry.hpp"

namespace tidepool::detail {

/// Adds the triangles of a polygon, convex or not, whose corners are vertices of `mesh`. They face as it does, and each
/// has an area. Where its edges cross, they cover it and a little more, as in the engine that drew it.
void add_polygon(LevelMesh& mesh, std::vector<std::uint32_t> corners);

}  // namespace tidepool::detail
