// Converts between Tidepool's space and an engine's:
//
//             Unit  Hand   Forward  Right  Up
//   Tidepool  m     right  +X       -Y     +Z
//   Unreal    cm    left   +X       +Y     +Z
//   Unity     m     left   +Z       +X     +Y
//   Godot     m     right  -Z       +X     +Y
//
// For example, `kUnreal.to_engine(actor.transform())`. Copy the result into the engine's types member by member.
#pragma once

#include "tidepool/math.hpp"

namespace tidepool {

/// An engine's space: its unit, and where its axes put forward, right and up. Each is one axis, with a sign.
struct EngineSpace {
  float units_per_metre = 1;
  Vec3 forward{1, 0, 0};
  Vec3 right{0, -1, 0};
  Vec3 up{0, 0, 1};

  /// For normals and other vectors that have no unit.
  [[nodiscard]] constexpr Vec3 direction_to_engine(Vec3 v) const { return forward * v.x - right * v.y + up * v.z; }
  [[nodiscard]] constexpr Vec3 direction_from_engine(Vec3 v) const {
    return {dot(v, forward), -dot(v, right), dot(v, up)};
  }

  /// For offsets and velocities too.
  [[nodiscard]] constexpr Vec3 position_to_engine(Vec3 v) const { return direction_to_engine(v) * units_per_metre; }
  [[nodiscard]] constexpr Vec3 position_from_engine(Vec3 v) const {
    return direction_from_engine({v.x / units_per_metre, v.y / units_per_metre, v.z / units_per_metre});
  }

  [[nodiscard]] constexpr Quat rotation_to_engine(Quat q) const {
    const Vec3 axis = direction_to_engine({q.x, q.y, q.z}) * hand();
    return {axis.x, axis.y, axis.z, q.w};
  }
  [[nodiscard]] constexpr Quat rotation_from_engine(Quat q) const {
    const Vec3 axis = direction_from_engine({q.x, q.y, q.z}) * hand();
    return {axis.x, axis.y, axis.z, q.w};
  }

  /// A scale follows its axis, but not the axis's sign.
  [[nodiscard]] constexpr Vec3 scale_to_engine(Vec3 v) const {
    return direction_to_engine(v) * direction_to_engine({1, 1, 1});
  }
  [[nodiscard]] constexpr Vec3 scale_from_engine(Vec3 v) const {
    return direction_from_engine(v) * direction_from_engine({1, 1, 1});
  }

  [[nodiscard]] constexpr Transform to_engine(const Transform& t) const {
    return {position_to_engine(t.position), rotation_to_engine(t.rotation), scale_to_engine(t.scale)};
  }
  [[nodiscard]] constexpr Transform from_engine(const Transform& t) const {
    return {position_from_engine(t.position), rotation_from_engine(t.rotation), scale_from_engine(t.scale)};
  }

  /// 1 if the space is right-handed, or -1 if it is a mirror image of Tidepool's, in which every turn is reversed.
  [[nodiscard]] constexpr float hand() const { return dot(cross(right, forward), up); }
};

inline constexpr EngineSpace kUnreal{.units_per_metre = 100, .forward{1, 0, 0}, .right{0, 1, 0}, .up{0, 0, 1}};
inline constexpr EngineSpace kUnity{.units_per_metre = 1, .forward{0, 0, 1}, .right{1, 0, 0}, .up{0, 1, 0}};
inline constexpr EngineSpace kGodot{.units_per_metre = 1, .forward{0, 0, -1}, .right{1, 0, 0}, .up{0, 1, 0}};

}  // namespace tidepool
