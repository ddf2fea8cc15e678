#include "tidepool/movement.hpp"

#include <algorithm>

#include "common/level/walker.hpp"
#include "common/level/wide.hpp"

namespace tidepool {
namespace {

/// A walk is cut into strides of at most this many metres, so that a fast one still takes stairs one by one.
constexpr float kLongestStride = 0.25F;
constexpr float kMostStrides = 16;

/// Players can send anything that a member's range allows, and an exact float's allows infinities.
float stick_axis(float axis) {
  constexpr float kFarBeyondFull = 1e6F;
  return std::isnan(axis) ? 0 : std::clamp(axis, -kFarBeyondFull, kFarBeyondFull);
}

MoveState cross_open_field(Vec3 from, Vec3 velocity, const Bounds& bounds, float seconds) {
  const Vec3 wanted = from + velocity * seconds;
  const Vec3 held = clamp_to(wanted, bounds);
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    // Pushing on the bounds must not count as moving.
    if (held.*axis != wanted.*axis && held.*axis == from.*axis) velocity.*axis = 0;
  }
  return {held, velocity, true};
}

/// Goes `way` on the ground, and through the air from where the ground ends.
Vec3 go_across(const detail::Walker& walker, std::optional<detail::Walker::Footing>& footing, Vec3 position, Vec3 way) {
  const float strides = footing ? std::clamp(std::ceil(length(way) / kLongestStride), 1.0F, kMostStrides) : 1;
  const Vec3 stride = way * (1 / strides);
  for (int i = 0; i < static_cast<int>(strides); ++i) {
    position = footing ? walker.walk(footing, stride) : walker.slide(position, stride).position;
  }
  return position;
}

void go_up_or_down(const detail::Walker& walker, MoveState& state, float gravity, float seconds) {
  const float was = state.velocity.z;
  state.velocity.z = std::min(was, std::max(was - gravity * seconds, -MoveSettings::kMaxFallSpeed));
  // By the mean speed, so that a jump is as high at any tick rate.
  const float rise = (was + state.velocity.z) / 2 * seconds;
  if (rise == 0) return;
  const auto [position, stopped] = walker.fly(state.position, rise);
  state.position = position;
  state.grounded = stopped && rise < 0;
  if (stopped) state.velocity.z = 0;
}

}  // namespace

MoveState step_movement(const MoveState& state, const MoveInput& input, const MoveSettings& settings,
                        const LevelGeometry* geometry, float seconds) {
  const Vec3 stick{stick_axis(input.x), stick_axis(input.y), 0};
  const Vec3 wish = (length(stick) > 1 ? normalized(stick) : stick) * settings.speed;
  const Vec3 way = wish * seconds;
  if (!is_finite(state.position) || !is_finite(state.velocity) || !is_finite(way) || seconds <= 0) return state;
  MoveState next{.velocity = {wish.x, wish.y, state.velocity.z}};
  if (geometry == nullptr) return cross_open_field(state.position, next.velocity, settings.bounds, seconds);

  const detail::Walker walker(settings, *geometry, state.position);
  const Vec3 start = walker.unsink(clamp_to(state.position, settings.bounds));
  auto footing = state.velocity.z <= 0 ? walker.footing(start) : std::nullopt;
  // One that is wedged between steep slopes has no footing, but can jump out.
  const bool can_jump = footing || (state.grounded && state.velocity.z == 0);
  if (const float jump = std::sqrt(2 * settings.gravity * settings.jump_height); input.jump && can_jump && jump > 0) {
    next.velocity.z = jump;
    footing.reset();
  } else if (footing) {
    next.velocity.z = 0;
  }

  next.position = way != Vec3{} ? go_across(walker, footing, start, way) : start;
  // Where nothing was in the way it keeps the velocity that it asked for, free of rounding.
  const Vec3 gone{next.position.x - start.x, next.position.y - start.y, 0};
  if (gone == Vec3{} || length(gone - way) > 4 * detail::clearance_at(start)) {
    next.velocity = {gone.x / seconds, gone.y / seconds, next.velocity.z};
  }
  next.grounded = footing.has_value();
  if (!footing) go_up_or_down(walker, next, settings.gravity, seconds);
  next.position = clamp_to(next.position, settings.bounds);
  return next;
}

std::optional<Vec3> find_room(Vec3 place, const MoveSettings& settings, const LevelGeometry& geometry) {
  if (!is_finite(place)) return {};
  const detail::Walker walker(settings, geometry, place);
  const Vec3 lifted = walker.unsink(clamp_to(place, settings.bounds));
  return walker.fits(lifted) ? std::optional(lifted) : std::nullopt;
}

}  // namespace tidepool
