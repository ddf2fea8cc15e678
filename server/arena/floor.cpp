#include "server/arena/floor.hpp"

#include <algorithm>

namespace arena {

Floor::Floor(const tp::World& world) {
  const auto [min, max] = world.manifest().bounds;
  const tp::Vec3 margin = (max - min) * 0.02F;
  min_ = min + margin;
  max_ = max - margin;
  min_.z = max_.z = std::clamp(0.0F, min_.z, max_.z);
}

tp::Vec3 Floor::nearest(tp::Vec3 point) const {
  return {std::clamp(point.x, min_.x, max_.x), std::clamp(point.y, min_.y, max_.y), min_.z};
}

tp::Vec3 Floor::random_point(tp::Random& random) const {
  return {random.between(min_.x, max_.x), random.between(min_.y, max_.y), min_.z};
}

tp::Tick tick_after(const tp::World& world, double seconds) {
  return world.tick() + std::max<tp::Tick>(1, std::llround(seconds * world.manifest().tick_rate));
}

}  // namespace arena
