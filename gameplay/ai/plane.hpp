// Sums for places as seen from above.
#pragma once

#include "tidepool/math.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {

/// Metres. Nearer than this is there, however floats have rounded on the way.
inline constexpr float kArrivalSlack = 0.01F;
/// A line costs bytes only when it changes, and a path costs a search. So each is kept until it would miss by this
/// share of the way that is left.
inline constexpr float kToleratedMiss = 0.2F;

inline float flat_distance(Vec3 a, Vec3 b) { return length(flat(a - b)); }
/// Evenly over a disc, at the height of its centre.
Vec3 random_point_near(Vec3 centre, float radius, Random& random);
/// How many steps of at most `pace` cover the distance: at least one.
float steps_for(float distance, float pace);

}  // namespace tidepool::detail
