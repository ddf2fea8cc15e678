// A top-down camera: X is to the right and Y is up.
#pragma once

#include "tidepool/math.hpp"

namespace tidepool::view {

/// A position in the window, from its top left corner.
struct Pixel {
  float x = 0, y = 0;
};

class Camera {
 public:
  /// Pixels to a metre.
  static constexpr float kMinScale = 0.1F, kMaxScale = 160, kFirstScale = 22;

  void resize(Pixel size) { size_ = size; }
  /// Eases towards the target, at the same speed at any frame rate. It snaps to a target that is off screen.
  void follow(Vec3 target, float seconds);
  /// Pans so that the picture moves by this many pixels.
  void drag(Pixel by);
  /// Zooms in by so many notches of the wheel. The point under `anchor` stays there.
  void zoom(float steps, Pixel anchor);
  void keep_within(const Bounds& bounds);

  [[nodiscard]] Pixel to_screen(Vec3 place) const;
  /// Returns the point under a pixel, at height zero.
  [[nodiscard]] Vec3 to_world(Pixel pixel) const;
  /// The area that the window shows. Its Z values are not used.
  [[nodiscard]] Bounds sight() const { return {to_world({0, size_.y}), to_world({size_.x, 0})}; }
  /// Whether the window shows anything within `reach` metres of `place`, along each axis.
  [[nodiscard]] bool sees(Vec3 place, float reach = 0) const;

  [[nodiscard]] Pixel middle() const { return {size_.x / 2, size_.y / 2}; }
  [[nodiscard]] float scale() const { return scale_; }

 private:
  Pixel size_{1, 1};
  Vec3 centre_;
  float scale_ = kFirstScale;
};

/// The horizontal unit vector for a yaw.
inline Vec3 heading(float yaw) { return {std::cos(yaw), std::sin(yaw), 0}; }

}  // namespace tidepool::view
