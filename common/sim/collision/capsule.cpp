#include "common/sim/collision/capsule.hpp"

#include <algorithm>

#include "common/base/wide.hpp"

namespace tidepool::detail {
namespace {

/// When `start + step * fraction` is first within `radius` of the origin.
std::optional<double> enter_ball(WideVec start, WideVec step, double radius) {
  if (wide_dot(start, start) <= radius * radius) return 0.0;
  const double toward = -wide_dot(start, step);
  if (toward <= 0) return {};
  const double square = wide_dot(step, step);
  const double closest = toward / square;
  const WideVec miss = wide_sum(start, step, closest);
  const double spare = radius * radius - wide_dot(miss, miss);
  if (spare < 0) return {};
  const double fraction = std::max(closest - std::sqrt(spare / square), 0.0);
  return fraction <= 1 ? std::optional(fraction) : std::nullopt;
}

}  // namespace

Bounds Capsule::box() const {
  const Vec3 reach{radius, radius, radius + half_line};
  return {centre - reach, centre + reach};
}

Vec3 Capsule::nearest_on_line(Vec3 point) const {
  return {centre.x, centre.y, std::clamp(point.z, centre.z - half_line, centre.z + half_line)};
}

float Capsule::distance_to(Vec3 point) const { return std::max(length(point - nearest_on_line(point)) - radius, 0.0F); }

std::optional<double> Capsule::first_touch(Vec3 from, Vec3 to, float sphere_radius) const {
  const WideVec start = wide_difference(from, centre);
  const WideVec step = wide_difference(to, from);
  const double reach = double{radius} + sphere_radius;
  // The endless upright cylinder first. A way that enters it beyond an end can reach the rest only through that end.
  const std::optional<double> side = enter_ball({start.x, start.y, 0}, {step.x, step.y, 0}, reach);
  if (!side) return {};
  const double height = start.z + step.z * *side;
  if (std::abs(height) <= half_line) return side;
  return enter_ball({start.x, start.y, start.z - std::copysign(double{half_line}, height)}, step, reach);
}

}  // namespace tidepool::detail
