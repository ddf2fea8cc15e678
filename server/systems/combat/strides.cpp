#include "server/systems/combat/strides.hpp"

#include "common/level/wide.hpp"
#include "server/world/placement.hpp"

namespace tidepool {

MoveSettings MovementRule::settings(float radius, float height, const Bounds& bounds) const {
  MoveSettings all{.speed = speed,
                   .gravity = gravity,
                   .jump_height = jump_height,
                   .step_height = step_height,
                   .max_slope = max_slope,
                   .bounds = bounds};
  if (radius > 0) {
    all.radius = radius;
    all.height = height;
  }
  return all;
}

namespace detail {

Strides::Strides(WorldState& world, const Level& level, const CombatConfig& config)
    : world_(world), level_(level), config_(config) {
  if (!config.movement || !config.pawns) return;
  const Archetype& pawns = *world.catalog().find_actor_pool(PoolId(config.pawns->pool));
  strides_.reserve(pawns, world.catalog().desc(pawns).size);
}

MoveSettings Strides::settings_for(const Life& pawn) const {
  const auto [radius, height] = world_.catalog().desc(pawn.pool->archetype()).shape;
  return config_.movement->settings(radius, height, level_.bounds());
}

MoveState Strides::state_at(const Life& pawn, Vec3 position) const {
  const Stride& last = strides_.peek(pawn);
  // The velocity that it was given includes the climb of a slope or a step, which must not launch it.
  const float rising = pawn.velocity.z == last.velocity.z ? last.end.velocity.z : pawn.velocity.z;
  return {position, {0, 0, rising}, last.end.grounded && last.end.position == position};
}

void Strides::plan(Life& pawn, const MoveInput& input, float speed_factor) {
  MoveSettings settings = settings_for(pawn);
  settings.speed *= speed_factor;
  if (level_.geometry() != nullptr) {
    begin(pawn, state_at(pawn, pawn.local.position), input, settings);
    return;
  }
  // In an open field, the world's own move is the whole step.
  const MoveState state{pawn.local.position, pawn.velocity};
  set_velocity(pawn, step_movement(state, input, settings, nullptr, world_.front().dt()).velocity);
}

void Strides::begin(Life& pawn, const MoveState& state, const MoveInput& input, const MoveSettings& settings) {
  const float dt = world_.front().dt();
  const MoveState end = step_movement(state, input, settings, level_.geometry(), dt);
  const Vec3 way = end.position - state.position;
  // A velocity that holds from tick to tick costs no bytes, so one that is right but for rounding is preferred.
  const auto will_do = [&](Vec3 velocity) { return length(velocity * dt - way) <= clearance_at(end.position); };
  if (will_do(end.velocity)) {
    set_velocity(pawn, end.velocity);
  } else if (!will_do(pawn.velocity)) {
    set_velocity(pawn, way * (1 / dt));
  }
  strides_[pawn] = {state.position, pawn.velocity, end, true};
}

void Strides::coast(Life& pawn, Vec3 from) {
  MoveSettings settings = settings_for(pawn);
  const Vec3 across{pawn.velocity.x, pawn.velocity.y, 0};
  const Vec3 heading = normalized(across);
  settings.speed = length(across);
  begin(pawn, state_at(pawn, from), {heading.x, heading.y}, settings);
}

void Strides::review(Life& pawn) {
  if (pawn.parent != nullptr || level_.geometry() == nullptr) return;
  const Stride& stride = strides_.peek(pawn);
  const bool as_planned = stride.under_way && pawn.local.position == stride.from && pawn.velocity == stride.velocity;
  if (!as_planned) coast(pawn, pawn.local.position);
}

void Strides::finish(Life& pawn) {
  if (!strides_.peek(pawn).under_way) return;
  const Stride stride = strides_[pawn];
  const auto came_by = [&](Vec3 velocity) {
    return pawn.parent == nullptr &&
           pawn.local.position == level_.nearest_free(stride.from + velocity * world_.front().dt());
  };
  if (came_by(stride.velocity)) {
    set_local_position(pawn, stride.end.position);
  } else if (came_by(pawn.velocity)) {
    // Its velocity was set between ticks.
    coast(pawn, stride.from);
    set_local_position(pawn, strides_[pawn].end.position);
  }
  strides_[pawn].under_way = false;
}

void Strides::stop(Life& pawn) {
  // In a level, nothing would be left to stop its fall.
  set_velocity(pawn, {0, 0, level_.geometry() != nullptr ? 0 : pawn.velocity.z});
  if (level_.geometry() != nullptr) strides_[pawn] = {};
}

}  // namespace detail
}  // namespace tidepool
