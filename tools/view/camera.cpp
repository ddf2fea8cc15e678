#include "tools/view/camera.hpp"

#include <algorithm>

namespace tidepool::view {

void Camera::follow(Vec3 target, float seconds) {
  constexpr float kEaseSeconds = 0.08F;
  centre_ = lerp(centre_, flat(target), sees(target) ? 1 - std::exp(-seconds / kEaseSeconds) : 1);
}

void Camera::drag(Pixel by) { centre_ = centre_ + Vec3{-by.x, by.y, 0} * (1 / scale_); }

void Camera::zoom(float steps, Pixel anchor) {
  const Vec3 held = to_world(anchor);
  scale_ = std::clamp(scale_ * std::pow(1.15F, steps), kMinScale, kMaxScale);
  centre_ = centre_ + (held - to_world(anchor));
}

void Camera::keep_within(const Bounds& bounds) {
  centre_.x = std::clamp(centre_.x, bounds.min.x, bounds.max.x);
  centre_.y = std::clamp(centre_.y, bounds.min.y, bounds.max.y);
}

Pixel Camera::to_screen(Vec3 place) const {
  return {middle().x + (place.x - centre_.x) * scale_, middle().y - (place.y - centre_.y) * scale_};
}

Vec3 Camera::to_world(Pixel pixel) const {
  return centre_ + Vec3{pixel.x - middle().x, middle().y - pixel.y, 0} * (1 / scale_);
}

bool Camera::sees(Vec3 place, float reach) const {
  return std::abs(place.x - centre_.x) <= middle().x / scale_ + reach &&
         std::abs(place.y - centre_.y) <= middle().y / scale_ + reach;
}

}  // namespace tidepool::view
