#include "server/query/level.hpp"

#include <algorithm>

#include "common/sim/collision/wide.hpp"
#include "server/world/modules.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::detail {

Result<void> build_geometry(LevelConfig& level, const GameConfig& /*game*/) {
  if (level.mesh == LevelMesh{}) return {};
  auto geometry = make_geometry(level.mesh);
  if (!geometry) return Error{ErrorCode::bad_declaration, geometry.error().message};
  level.geometry = *std::move(geometry);
  return {};
}

const LevelGeometry* Level::geometry() const { return world_.api().levels().geometry(); }

std::optional<Level::Touch> Level::sweep(Vec3 from, Vec3 to, float radius) const {
  // The bounds hold centres, not shapes, so that things can lie on a floor at their lower face.
  const std::optional<LevelHit> edge = leave_bounds(from, to, bounds_);
  std::optional<LevelHit> hit;
  if (const LevelGeometry* walls = geometry())
    hit = radius > 0 ? walls->sweep(from, to, radius, 0) : walls->ray(from, to);
  if (edge && (!hit || edge->share < hit->share)) return Touch{*edge, edge->point};
  if (!hit) return {};

  // It stops a little short, so that what starts from there starts on this side.
  const WideVec step = wide_difference(to, from);
  const double closing = -wide_dot(step, widened(hit->normal));
  const double short_by = std::max(clearance_at(hit->point) - radius, 0.0F);
  const double fraction = closing > 0 ? std::max(hit->share * (1 - 1e-7) - short_by / closing, 0.0) : hit->share;
  return Touch{*hit, narrowed(wide_sum(widened(from), step, fraction))};
}

bool Level::separates(Vec3 one, Vec3 other) const {
  const LevelGeometry* walls = geometry();
  return walls != nullptr && walls->ray(one, other).has_value();
}

}  // namespace tidepool::detail
