#pragma once

#include "tidepool/geometry.hpp"

namespace tidepool::detail {

/// Adds the triangles of a polygon, convex or not, whose corners are vertices of `mesh`. They face as it does, and each
/// has an area. False if its edges cross so that it cannot be cut up.
bool add_polygon(LevelMesh& mesh, std::vector<std::uint32_t> corners);

}  // namespace tidepool::detail
