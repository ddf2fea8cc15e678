#include "common/codec/motion.hpp"

namespace tidepool::detail {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

Bounds offset_bounds_of(const Manifest& manifest) {
  const auto [low, high] = manifest.bounds;
  const float farthest = std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z});
  const float reach = std::min(4 * farthest, manifest.position_precision * static_cast<float>(limits::kMaxSteps));
  return {{-reach, -reach, -reach}, {reach, reach, reach}};
}

double angle_of(double y, double x) {
  const double acute = acute_angle(y, x);
  return std::copysign(x < 0 ? kTurn / 2 - acute : acute, y);
}

}  // namespace

Space::Space(const Manifest& manifest)
    : fine_per_metre_(kStep / static_cast<double>(manifest.position_precision)),
      // Three angles that are each half a step off must together be within the precision.
      turn_bits_(bits_for(static_cast<std::uint64_t>(kTurn / (0.6 * manifest.rotation_precision)))),
      fine_per_radian_(std::ldexp(kStep / kTurn, turn_bits_)),
      offset_bounds_(offset_bounds_of(manifest)),
      position_tolerance_(kStep - 4 - static_cast<std::int64_t>(offset_bounds_.max.x * 0x1p-24 * fine_per_metre_)),
      rotation_tolerance_(static_cast<std::int64_t>((manifest.rotation_precision - 4e-6) * fine_per_radian_) - 4) {
  const Fine3 low = to_fine(manifest.bounds.min);
  const Fine3 high = to_fine(manifest.bounds.max);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    places_.lowest[axis] = low[axis] >> kFineBits;
    places_.bits[axis] = bits_for(static_cast<std::uint64_t>((high[axis] >> kFineBits) + 1 - places_.lowest[axis]));
    angles_.lowest[axis] = -(std::int64_t{1} << (turn_bits_ - 1));
    angles_.bits[axis] = turn_bits_;
  }
}

Fine3 Space::tilted_to_fine(Quat rotation) const {
  const auto fine = [this](double angle) { return static_cast<std::int64_t>(angle * fine_per_radian_); };
  const auto size = [](double a, double b) { return std::sqrt(a * a + b * b); };
  // From the half sum and half difference of yaw and roll, which stay right where pitch is a quarter turn: there one
  // of the two is noise, but has no effect on the rotation.
  const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  const double half_sum = angle_of(z + x, w - y);
  const double half_difference = angle_of(z - x, w + y);
  const double pitch = 2 * acute_angle(size(z - x, w + y), size(z + x, w - y)) - kTurn / 4;
  return {fine(half_sum + half_difference), fine(pitch), fine(half_sum - half_difference)};
}

Vec3 Space::position_at(const LinearSegment& segment, Tick tick) const {
  const auto metres = [&](std::size_t axis) {
    return static_cast<float>(static_cast<double>(segment.at(axis, tick)) / fine_per_metre_);
  };
  return {metres(0), metres(1), metres(2)};
}

Quat Space::rotation_at(const LinearSegment& segment, Tick tick) const {
  const auto radians = [&](std::size_t axis) {
    const std::int64_t fine = wrap_signed(segment.at(axis, tick), turn_bits_ + kFineBits);
    return static_cast<float>(static_cast<double>(fine) / fine_per_radian_);
  };
  // Drawing needs no exact maths. With the C library's sine, a recording plays to the bits that its client saw.
  const auto turn = [&](std::size_t axis, Vec3 about) {
    const Vec3 part = about * std::sin(radians(axis) / 2);
    return Quat{part.x, part.y, part.z, std::cos(radians(axis) / 2)};
  };
  const Quat yaw{0, 0, std::sin(radians(0) / 2), std::cos(radians(0) / 2)};
  return radians(1) == 0 && radians(2) == 0 ? yaw : yaw * turn(1, {0, 1, 0}) * turn(2, {1, 0, 0});
}

Vec3 Space::rate_of(const LinearSegment& position) const { return position_at({.rate = position.rate}, 1); }

}  // namespace tidepool::detail
