// Where and when things happen: the flat floor inside the world's bounds, and seconds as ticks.
#pragma once

#include "tidepool/world.hpp"

namespace arena {

/// It stops short of the bounds, so that rounding never takes an actor past them.
class Floor {
 public:
  explicit Floor(const tp::World& world);

  [[nodiscard]] tp::Vec3 nearest(tp::Vec3 point) const;
  [[nodiscard]] tp::Vec3 random_point(tp::Random& random) const;

 private:
  tp::Vec3 min_;
  tp::Vec3 max_;
};

/// The tick that is about `seconds` from now, and at least the next.
tp::Tick tick_after(const tp::World& world, double seconds);

inline tp::Quat facing(tp::Vec3 direction) { return tp::Quat::from_yaw(std::atan2(direction.y, direction.x)); }

}  // namespace arena
