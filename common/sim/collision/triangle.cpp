#include "common/sim/collision/triangle.hpp"

#include <algorithm>
#include <limits>

namespace tidepool::detail {
namespace {

/// Shapes that are closer than this many metres are touching.
constexpr double kTouchGap = 1e-8;
/// A sweep that approaches by less than this fraction of its length counts as parallel.
constexpr double kAlongside = 1e-9;
/// A grazing sweep needs the most iterations: each then leaves a quarter of the gap.
constexpr int kMaxApproachRounds = 64;

double height_over(const LevelTriangle& triangle, WideVec point) {
  return wide_dot(triangle.normal, wide_difference(point, widened(triangle.corners[0])));
}

/// Whether `point` is straight over or under the triangle, or at most `spare` metres beside it.
bool lies_over(const LevelTriangle& triangle, WideVec point, double spare) {
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 start = triangle.corners[i];
    const WideVec edge = wide_difference(triangle.corners[(i + 1) % 3], start);
    const double inward = wide_dot(wide_cross(edge, wide_difference(point, widened(start))), triangle.normal);
    if (inward < 0 && inward * inward > spare * spare * wide_dot(edge, edge)) return false;
  }
  return true;
}

std::optional<TriangleTouch> cross_triangle(const LevelTriangle& triangle, WideVec from, WideVec to) {
  // Each end is judged by itself, so a line that is cut into steps crosses in one of them.
  const double before = height_over(triangle, from), after = height_over(triangle, to);
  if (before == after || std::min(before, after) > 0 || std::max(before, after) < 0) return {};
  const double fraction = before / (before - after);
  const WideVec point = wide_sum(from, wide_difference(to, from), fraction);
  if (!lies_over(triangle, point, LevelTriangle::kSeam)) return {};
  return TriangleTouch{fraction, point, wide_scaled(triangle.normal, before > after ? 1 : -1)};
}

/// The shortest way from a triangle to the line of a capsule.
struct TriangleGap {
  WideVec point{};
  WideVec away{};
  double square = std::numeric_limits<double>::infinity();

  void offer(WideVec other_point, WideVec other_away) {
    const double other = wide_dot(other_away, other_away);
    if (other < square) *this = {other_point, other_away, other};
  }
};

double nearest_share(WideVec start, WideVec edge) {
  const double square = wide_dot(edge, edge);
  return square > 0 ? std::clamp(-wide_dot(start, edge) / square, 0.0, 1.0) : 0;
}

TriangleGap gap_to_line(const LevelTriangle& triangle, WideVec centre, double half_line) {
  const WideVec low{centre.x, centre.y, centre.z - half_line}, high{centre.x, centre.y, centre.z + half_line};
  if (const auto pierced = cross_triangle(triangle, low, high)) return {pierced->point, {}, 0};
  TriangleGap gap;
  const double under = height_over(triangle, low), over = height_over(triangle, high);
  for (const auto& [end, height] : {std::pair(low, under), std::pair(high, over)}) {
    if (!lies_over(triangle, end, 0)) continue;
    gap.offer(wide_sum(end, triangle.normal, -height), wide_scaled(triangle.normal, height));
    // No edge can be nearer than the plane is.
    if (under * over > 0 && std::abs(height) <= std::min(std::abs(under), std::abs(over))) return gap;
  }
  for (std::size_t i = 0; i < 3; ++i) {
    const WideVec start = wide_difference(widened(triangle.corners[i]), centre);
    const WideVec edge = wide_difference(triangle.corners[(i + 1) % 3], triangle.corners[i]);
    // The nearest to the endless line, unless that is beyond an end.
    WideVec closest = wide_sum(start, edge, nearest_share({start.x, start.y, 0}, {edge.x, edge.y, 0}));
    if (std::abs(closest.z) > half_line) {
      closest =
          wide_sum(start, edge, nearest_share({start.x, start.y, start.z - std::copysign(half_line, closest.z)}, edge));
    }
    gap.offer(wide_sum(centre, closest, 1),
              {-closest.x, -closest.y, std::clamp(closest.z, -half_line, half_line) - closest.z});
  }
  return gap;
}

/// The way out for a line that goes through the triangle: to the side that its centre is on, or else upward.
WideVec way_out(const LevelTriangle& triangle, WideVec centre) {
  const double height = height_over(triangle, centre);
  return wide_scaled(triangle.normal, (height != 0 ? height : triangle.normal.z) < 0 ? -1 : 1);
}

/// The distance between two convex things is convex along a straight way. So Newton's method never steps past the
/// first touch, however long the way, and once the distance stops falling it never falls again.
std::optional<TriangleTouch> approach_triangle(const LevelTriangle& triangle, const Passage& passage, double limit) {
  const double reach = passage.radius + passage.half_line * std::abs(triangle.normal.z) + kTouchGap;
  const double before = height_over(triangle, passage.from), after = height_over(triangle, passage.to);
  if (std::min(before, after) > reach || std::max(before, after) < -reach) return {};

  const WideVec step = wide_difference(passage.to, passage.from);
  const double alongside = kAlongside * std::sqrt(wide_dot(step, step));
  double fraction = 0;
  for (int round = 0; fraction <= limit; ++round) {
    const WideVec centre = wide_sum(passage.from, step, fraction);
    const TriangleGap gap = gap_to_line(triangle, centre, passage.half_line);
    const double distance = std::sqrt(gap.square);
    const WideVec normal = distance > kTouchGap ? wide_scaled(gap.away, 1 / distance) : way_out(triangle, centre);
    const double closing = -wide_dot(normal, step);
    if (closing <= alongside) return {};
    if (distance - passage.radius <= kTouchGap || round == kMaxApproachRounds) return {{fraction, gap.point, normal}};
    fraction += (distance - passage.radius) / closing;
  }
  return {};
}

}  // namespace

std::optional<LevelTriangle> LevelTriangle::of(Vec3 a, Vec3 b, Vec3 c) {
  const WideVec across = wide_cross(wide_difference(b, a), wide_difference(c, a));
  const double size = std::sqrt(wide_dot(across, across));
  if (size < 1e-14) return {};
  return LevelTriangle{{a, b, c}, {across.x / size, across.y / size, across.z / size}};
}

Bounds LevelTriangle::box() const {
  const auto [a, b, c] = corners;
  return {{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::min({a.z, b.z, c.z})},
          {std::max({a.x, b.x, c.x}), std::max({a.y, b.y, c.y}), std::max({a.z, b.z, c.z})}};
}

std::optional<TriangleTouch> LevelTriangle::first_touch(const Passage& passage, double limit) const {
  if (passage.radius > 0) return approach_triangle(*this, passage, limit);
  const auto touch = cross_triangle(*this, passage.from, passage.to);
  if (!touch) return {};
  // The seams of a sliver would reach far beyond its tip.
  const auto [min, max] = box();
  const auto [x, y, z] = touch->point;
  const double beyond = std::max({min.x - x, min.y - y, min.z - z, x - max.x, y - max.y, z - max.z});
  return beyond <= kSeam ? touch : std::nullopt;
}

}  // namespace tidepool::detail
