#include "server/systems/combat/level.hpp"

#include <algorithm>
#include <array>

#include "server/systems/systems.hpp"

namespace tidepool::detail {
namespace {

constexpr std::array kLevelAxes{&Vec3::x, &Vec3::y, &Vec3::z};

}  // namespace

Result<void> build_geometry(LevelConfig& level, const GameConfig& /*game*/) {
  if (level.mesh == LevelMesh{}) return {};
  auto geometry = make_geometry(level.mesh);
  if (!geometry) return Error{ErrorCode::bad_declaration, geometry.error().message};
  level.geometry = *std::move(geometry);
  return {};
}

// The bounds hold centres, not shapes, so that things can lie on a floor at their lower face.
std::optional<Level::Touch> Level::sweep(Vec3 from, Vec3 to, float /*radius*/) const {
  std::optional<Touch> first;
  const Vec3 held = nearest_free(to);
  for (const auto axis : kLevelAxes) {
    if (held.*axis == to.*axis) continue;
    const double share = (double{held.*axis} - from.*axis) / (double{to.*axis} - from.*axis);
    const bool inward = (to.*axis > held.*axis) != (to.*axis > from.*axis);
    if (inward || !(share >= 0) || (first && first->share <= share)) continue;
    first = {share, nearest_free(lerp(from, to, static_cast<float>(share))), {}};
    first->point.*axis = held.*axis;
    first->normal.*axis = to.*axis > held.*axis ? -1 : 1;
  }
  return first;
}

Vec3 Level::slide(Vec3 from, Vec3 velocity, float seconds) const {
  const Vec3 wanted = from + velocity * seconds;
  const Vec3 held = nearest_free(wanted);
  for (const auto axis : kLevelAxes) {
    // The world stops the last step at the bounds; after that, pushing on them must not count as moving.
    if (held.*axis != wanted.*axis && held.*axis == from.*axis) velocity.*axis = 0;
  }
  return velocity;
}

Vec3 clamp_to(Vec3 point, const Bounds& bounds) {
  for (const auto axis : kLevelAxes) point.*axis = std::clamp(point.*axis, bounds.min.*axis, bounds.max.*axis);
  return point;
}

}  // namespace tidepool::detail
