// The world from above: X is to the right and Y is up.
#pragma once

#include "tidepool/math.hpp"

namespace tidepool::view {

/// In the window, from its top left corner.
struct Pixel {
  float x = 0, y = 0;
};

class Camera {
 public:
  /// Pixels to a metre.
  static constexpr float kMinScale = 0.1F, kMaxScale = 160, kFirstScale = 22;

  void resize(Pixel size) { size_ = size; }
  /// Eases towards the target, alike at any frame rate. It jumps to one that is out of sight.
  void follow(Vec3 target, float seconds);
  /// Moves so that what is drawn moves by this much.
  void drag(Pixel by);
  /// Each step is a notch of the wheel, inward. What is under `anchor` stays there.
  void zoom(float steps, Pixel anchor);
  void keep_within(const Bounds& bounds);

  [[nodiscard]] Pixel to_screen(Vec3 place) const;
  /// At height zero.
  [[nodiscard]] Vec3 to_world(Pixel pixel) const;
  /// What is in the window. Its heights mean nothing.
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

/// Seen from above.
inline Vec3 heading(float yaw) { return {std::cos(yaw), std::sin(yaw), 0}; }

}  // namespace tidepool::view
