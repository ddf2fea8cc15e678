// Metres and radians, in right-handed axes with X forward, Y left and Z up.
#pragma once

#include <algorithm>
#include <cmath>

namespace tidepool {

inline constexpr float kPi = 3.14159265358979F;
constexpr float degrees(float angle) { return angle * (kPi / 180); }

/// These give the same bits on every platform, which the C library's do not, so a predicted step may use them. So may
/// it use `std::sqrt`, `floor` and `fmod`, and everything else in this header. They are accurate to a float's last bit.
namespace exact {
float sin(float angle);
float cos(float angle);
float atan2(float y, float x);
}  // namespace exact

/// The value of an angle field. It wraps, and reads back from -pi to pi.
struct Angle {
  float radians = 0;
  bool operator==(const Angle&) const = default;
};

struct Vec3 {
  float x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
constexpr Vec3 operator*(float factor, Vec3 a) { return a * factor; }
constexpr Vec3 operator/(Vec3 a, float divisor) { return {a.x / divisor, a.y / divisor, a.z / divisor}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
/// Axis by axis.
constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
constexpr Vec3 lerp(Vec3 from, Vec3 to, float fraction) { return from + (to - from) * fraction; }
/// As seen from above: with no Z.
constexpr Vec3 flat(Vec3 a) { return {a.x, a.y, 0}; }
/// Each is axis by axis.
constexpr Vec3 least_of(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
constexpr Vec3 greatest_of(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline bool is_finite(Vec3 a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }
/// Zero stays zero.
inline Vec3 normalized(Vec3 a) {
  const float size = length(a);
  return size > 0 ? a * (1 / size) : a;
}

/// A rotation, as a unit quaternion.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;
  bool operator==(const Quat&) const = default;

  /// A turn about Z, anticlockwise seen from above.
  static Quat from_yaw(float yaw) { return {0, 0, exact::sin(yaw / 2), exact::cos(yaw / 2)}; }
  /// Roll about X, then pitch about Y, then yaw about Z.
  static Quat from_euler(float yaw, float pitch, float roll);
  static Quat from_axis_angle(Vec3 axis, float angle);
};

/// First `b`, then `a`.
Quat operator*(Quat a, Quat b);
constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
constexpr Vec3 rotate(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}
/// Where the rotation points X, seen from above: -pi to pi.
float yaw_of(Quat q);
/// The rotation that points X along `way`, with no roll.
Quat facing(Vec3 way);
/// The smallest turn that takes one to the other: 0 to pi.
float angle_between(Quat a, Quat b);
/// Blends along the shorter arc.
Quat blend(Quat from, Quat to, float fraction);

struct Transform {
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};
  bool operator==(const Transform&) const = default;
};

/// Where `child`, given relative to `parent`, is. Scales multiply axis by axis, so there is no shear.
Transform compose(const Transform& parent, const Transform& child);
/// The inverse of `compose`: `world` as seen from `parent`. An axis that `parent` scales to zero gives zero.
Transform relative_to(const Transform& parent, const Transform& world);

/// A box along the axes.
struct Bounds {
  Vec3 min{-1000, -1000, -1000};
  Vec3 max{1000, 1000, 1000};
  bool operator==(const Bounds&) const = default;
};

/// The nearest point inside.
constexpr Vec3 clamp_to(Vec3 point, const Bounds& bounds) {
  return least_of(greatest_of(point, bounds.min), bounds.max);
}

}  // namespace tidepool
