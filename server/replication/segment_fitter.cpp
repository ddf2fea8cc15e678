#include "server/replication/segment_fitter.hpp"

namespace tidepool::detail {
namespace {

constexpr float kOneStep = kStep;
constexpr float kMaxRate = 0x1p30F;
/// With this many misses the motion is taken for noise around a slowly changing speed.
constexpr std::uint8_t kNoisy = 3, kMaxMisses = 6;
/// No curve is trusted to go on for more ticks than this.
constexpr float kLongestCurve = 24;

template <class Lanes, class T>
Lanes lanes_of(const std::array<T, 3>& v) {
  return Lanes{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2]), 0};
}

}  // namespace

float SegmentFitter::largest(Float4 v) {
  const Float4 size = v > -v ? v : -v;
  return std::max(std::max(size[0], size[1]), size[2]);
}

LinearSegment SegmentFitter::begin(MotionSample& gait, const Fine3& truth, const Fine3& rate, Tick now,
                                   const SegmentLimits& limits) {
  const auto low = [&](std::size_t axis) { return static_cast<std::int32_t>(rate[axis]); };
  gait.note(truth, {low(0), low(1), low(2)}, now);
  misses_ = 0;
  return place(truth, {.rate = lanes_of<Float4>(rate), .grain = 3}, now, limits);
}

/// A new rate costs more than it saves, unless the old one is `off` by much more than the speed changes in a tick.
bool SegmentFitter::is_noise(Float4 off, Float4 push, const SegmentLimits& limits) const {
  const float shove = largest(push);
  return shove > static_cast<float>(limits.jump) ||
         (misses_ >= kNoisy && shove > 1.5F * kOneStep && largest(off) < 2.5F * shove + kOneStep);
}

SegmentFitter::Guess SegmentFitter::guess(const LinearSegment& line, const Fine3& truth, Float4 speed, Float4 push,
                                          Tick now, const SegmentLimits& limits) const {
  if (misses_ >= kNoisy && largest(push) > 1.5F * kOneStep) return {.rate = speed};
  // What starts from rest, as a projectile does, often goes straight for long.
  if (!line.moving()) return {.rate = speed, .grain = largest(speed) > 32 * kOneStep ? 2U : 1U};

  const auto age = static_cast<float>(now - line.since);
  if (age < 2) return {.rate = speed};
  const auto drift = [&](std::size_t axis) {
    return wrap_signed(truth[axis] - line.at(axis, now), limits.wrap_bits) - first_error_[axis];
  };
  const Float4 mean = lanes_of<Float4>(line.rate) + lanes_of<Float4>(Fine3{drift(0), drift(1), drift(2)}) / age;
  const Float4 gained = speed - mean;
  if (age >= 8 && largest(gained) < kOneStep / 32) return {.rate = mean, .grain = age >= 48 ? 3U : 2U};

  // On a smooth curve, the whole line's gain in speed agrees with the last tick's.
  const Float4 bend = 2 * gained / (age - 1);
  if (largest(push - bend) > largest(push) / 2 + kOneStep / 64) return {.rate = speed, .grain = age < 8 ? 0U : 1U};
  // The longest chord that stays within the tolerance has the speed of the curve at its middle.
  const Float4 steady = age >= 8 ? bend : push;
  const float ticks =
      std::min(3 * std::sqrt(static_cast<float>(limits.tolerance) / (largest(steady) + 1)), kLongestCurve);
  return {.rate = speed + steady * ((ticks + 1) / 2),
          .bend = steady,
          .grain = (ticks >= 5 ? 1U : 0U) + (ticks >= 16 ? 1U : 0U)};
}

LinearSegment SegmentFitter::start_at(LinearSegment line, const Fine3& truth, const Fine3& offset, Tick now,
                                      const SegmentLimits& limits) {
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t start = round_shift(truth[axis] - offset[axis], kFineBits);
    first_error_[axis] = static_cast<std::int16_t>(truth[axis] - start * kStep);
    line.start[axis] = static_cast<std::int32_t>(wrap_signed(start, limits.wrap_bits - kFineBits));
  }
  line.since = line.moving() ? now : 0;
  return line;
}

LinearSegment SegmentFitter::place(const Fine3& truth, const Guess& guess, Tick now, const SegmentLimits& limits) {
  const Float4 capped = guess.rate < kMaxRate ? guess.rate : kMaxRate;
  const Float4 rate = capped > -kMaxRate ? capped : -kMaxRate;
  const std::int32_t grain = 1 << kRateGrains[guess.grain];
  // One more than the largest, so that no bend gives no offset.
  const Float4 outward =
      guess.bend * ((static_cast<float>(limits.tolerance - 1) - kOneStep / 2) / (largest(guess.bend) + 1));
  const auto rounded = [&](int axis) { return (static_cast<std::int32_t>(rate[axis]) + grain / 2) & -grain; };
  const auto offset = [&](int axis) { return static_cast<std::int64_t>(outward[axis]); };
  return start_at({.rate = {rounded(0), rounded(1), rounded(2)}}, truth, {offset(0), offset(1), offset(2)}, now,
                  limits);
}

[[gnu::flatten]] LinearSegment SegmentFitter::fit(MotionSample& gait, const LinearSegment& line, const Fine3& truth,
                                                  Tick now, const SegmentLimits& limits) {
  const bool missed = line.moving() && now - line.since == 1;
  misses_ = static_cast<std::uint8_t>(std::clamp<int>(misses_ + (missed ? 1 : -1), 0, kMaxMisses));
  const MotionSample::Steps3 steps{gait.speed_to(truth, 0, limits), gait.speed_to(truth, 1, limits),
                                   gait.speed_to(truth, 2, limits)};
  const auto speed = lanes_of<Float4>(steps);
  const Float4 push = static_cast<std::uint32_t>(now - 1) == gait.tick_ ? speed - lanes_of<Float4>(gait.speed_) : speed;
  gait.note(truth, steps, now);
  if ((steps[0] | steps[1] | steps[2]) == 0) return start_at({}, truth, {}, now, limits);
  if (is_noise(speed - lanes_of<Float4>(line.rate), push, limits)) return start_at(line, truth, {}, now, limits);
  return place(truth, guess(line, truth, speed, push, now, limits), now, limits);
}

}  // namespace tidepool::detail
