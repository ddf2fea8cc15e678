#include "server/systems/ai/steering.hpp"

#include <algorithm>

#include "server/systems/combat/shared.hpp"
#include "server/world/placement.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::detail {
namespace {

/// Metres. Nearer than this is there, however floats have rounded on the way.
constexpr float kArrivalSlack = 0.01F;
/// A line costs bytes only when it changes, so it is kept until it would miss by this share of the way that is left.
constexpr float kToleratedMiss = 0.2F;

}  // namespace

Vec3 within(const Bounds& bounds, Vec3 point) {
  const auto& [low, high] = bounds;
  return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y), std::clamp(point.z, low.z, high.z)};
}

Vec3 random_point_near(Vec3 centre, float radius, Random& random) {
  // By rejection, since sine and cosine differ between standard libraries.
  for (;;) {
    const Vec3 offset{random.between(-1, 1), random.between(-1, 1), 0};
    if (dot(offset, offset) <= 1) return centre + offset * radius;
  }
}

Status plan_move(const Life& life, Vec3 goal, const MoveOptions& options, MoveWish& wish) {
  const bool sound =
      std::isfinite(goal.x) && std::isfinite(goal.y) && std::isnormal(options.speed) && options.speed > 0;
  if (!sound || life.parent != nullptr) return Status::failure;
  goal = within(world_of(life).catalog().manifest().bounds, goal);
  if (flat_distance(goal, life.local.position) <= std::max(kArrivalSlack, options.reach)) return Status::success;
  wish = {goal, options};
  return Status::running;
}

void steer(Life& life, const MoveWish& wish, Course& course) {
  WorldState& world = world_of(life);
  const float speed = wish.options.speed > 0 ? wish.options.speed * world.front().combat().speed_factor(life.id) : 0;
  if (speed == 0 || life.parent != nullptr) {
    if (std::exchange(course.speed, 0.0F) != 0) set_velocity(life, {});
    return;
  }
  const float dt = world.front().dt();
  const Vec3 way = flat(wish.goal - life.local.position);
  const float distance = length(way);
  if (course.speed == speed && course.ends > world.tick()) {
    const Vec3 ahead = life.velocity * (static_cast<float>(course.ends - world.tick()) * dt);
    if (length(way - ahead) <= kToleratedMiss * distance) return;
  }
  // The allowance keeps a way of exactly so many steps from rounding up to one more.
  const float ticks = std::clamp(std::ceil(distance / (speed * dt) - 1e-3F), 1.0F, 1e9F);
  course = {speed, world.tick() + static_cast<Tick>(ticks)};
  // Where a full last step could overshoot, every step is a little shorter, so that the line ends at the goal.
  const bool exact = wish.options.reach < speed * dt;
  set_velocity(life, way * (exact ? 1 / (ticks * dt) : speed / distance));
  if (distance > 0) set_local_rotation(life, facing(way));
}

}  // namespace tidepool::detail
