// How an AI gets anywhere. Leaves only say where they want to be, so this is all that knows what the ground is like:
// an open, flat field.
#pragma once

#include "tidepool/agent.hpp"

namespace tidepool::detail {

struct Life;

/// Where a leaf asked to go in this tick. With no speed, none did.
struct MoveWish {
  Vec3 goal{};
  MoveOptions options{.speed = 0};
};

/// The straight line that an AI is on. With no speed, it is on none.
struct Course {
  float speed = 0;
  Tick ends = 0;
};

constexpr Vec3 flat(Vec3 v) { return {v.x, v.y, 0}; }
inline float flat_distance(Vec3 a, Vec3 b) { return length(flat(a - b)); }
/// The nearest point inside.
Vec3 within(const Bounds& bounds, Vec3 point);
/// Evenly over a disc, at the height of its centre.
Vec3 random_point_near(Vec3 centre, float radius, Random& random);
/// About Z alone.
Quat facing(Vec3 direction);

/// As `Agent::move_to`. Fills in `wish` if there is a way left to go.
Status plan_move(const Life& life, Vec3 goal, const MoveOptions& options, MoveWish& wish);
/// Once a tick: sets the velocity for the wish, or stops what an earlier wish set going.
void steer(Life& life, const MoveWish& wish, Course& course);

}  // namespace tidepool::detail
