// Geometry helpers for the horizontal plane.
#pragma once

#include "tidepool/math.hpp"
#include "tidepool/random.hpp"

namespace tidepool::detail {

/// Metres. An AI this near has arrived, which allows for rounding.
inline constexpr float kArrivalSlack = 0.01F;
/// A new segment costs bytes, and a new path costs a search. So each is kept until it would miss the goal by this
/// fraction of the remaining distance.
inline constexpr float kToleratedMiss = 0.2F;

inline float flat_distance(Vec3 a, Vec3 b) { return length(flat(a - b)); }
/// Returns a point distributed evenly over a disc, at the height of its centre.
Vec3 random_point_near(Vec3 centre, float radius, Random& random);
/// How many steps of at most `pace` cover the distance: at least one.
float steps_for(float distance, float pace);

}  // namespace tidepool::detail
