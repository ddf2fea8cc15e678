#include "tidepool/math.hpp"

namespace tidepool {
namespace {

float reciprocal_or_zero(float value) { return value != 0 ? 1 / value : 0; }

}  // namespace

Quat Quat::from_axis_angle(Vec3 axis, float angle) {
  if (axis == Vec3{}) return {};
  const Vec3 part = normalized(axis) * exact::sin(angle / 2);
  return {part.x, part.y, part.z, exact::cos(angle / 2)};
}

Quat Quat::from_euler(float yaw, float pitch, float roll) {
  if (pitch == 0 && roll == 0) return from_yaw(yaw);
  return from_yaw(yaw) * from_axis_angle({0, 1, 0}, pitch) * from_axis_angle({1, 0, 0}, roll);
}

Quat operator*(Quat a, Quat b) {
  const Vec3 u{a.x, a.y, a.z};
  const Vec3 v{b.x, b.y, b.z};
  const Vec3 axis = v * a.w + u * b.w + cross(u, v);
  return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

float yaw_of(Quat q) {
  const Vec3 forward = rotate(q, {1, 0, 0});
  return exact::atan2(forward.y, forward.x);
}

Quat facing(Vec3 way) {
  const auto across = static_cast<float>(std::sqrt(double{way.x} * way.x + double{way.y} * way.y));
  return Quat::from_euler(exact::atan2(way.y, way.x), -exact::atan2(way.z, across), 0);
}

float angle_between(Quat a, Quat b) {
  const Quat turn = inverse(a) * b;
  return 2 * exact::atan2(length({turn.x, turn.y, turn.z}), std::abs(turn.w));
}

Quat blend(Quat from, Quat to, float fraction) {
  const Quat turn = inverse(from) * to;
  const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1.0F : 1.0F);
  return from * Quat::from_axis_angle(axis, angle_between(from, to) * fraction);
}

Transform compose(const Transform& parent, const Transform& child) {
  return {parent.position + rotate(parent.rotation, child.position * parent.scale), parent.rotation * child.rotation,
          parent.scale * child.scale};
}

Transform relative_to(const Transform& parent, const Transform& world) {
  const Quat undo = inverse(parent.rotation);
  const Vec3 shrink{reciprocal_or_zero(parent.scale.x), reciprocal_or_zero(parent.scale.y),
                    reciprocal_or_zero(parent.scale.z)};
  return {rotate(undo, world.position - parent.position) * shrink, undo * world.rotation, world.scale * shrink};
}

}  // namespace tidepool
