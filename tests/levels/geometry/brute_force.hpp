// Slow, plain answers about a mesh, which share no code and no method with the stock geometry.
#pragma once

#include "tidepool/geometry.hpp"

namespace tidepool::testing {

/// The fraction of the way at which a line first goes through a triangle.
std::optional<double> first_crossing(const LevelMesh& mesh, Vec3 from, Vec3 to);
/// From the mesh to the upright line that reaches `half_line` above and below `centre`. At most `enough`.
double distance_to_line(const LevelMesh& mesh, Vec3 centre, float half_line, double enough);

}  // namespace tidepool::testing
