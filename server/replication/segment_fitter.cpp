#include "server/replication/segment_fitter.hpp"

#include <utility>

namespace tidepool::detail {
namespace {

constexpr float kOneStep = kStep;
constexpr float kMaxRate = 0x1p30F;
/// With this many misses the motion is taken for noise around a slowly changing speed.
constexpr std::uint8_t kNoisy = 3, kMaxMisses = 6;
/// No curve is trusted to go on for more ticks than this.
constexpr float kLongestCurve = 24;
/// In steps a tick, each tick. Below it a chord lasts so long that it costs less than following a trend.
constexpr float kLeastTrend = 1.5F;

template <class T>
Vec3 floats_of(const std::array<T, 3>& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

}  // namespace

float SegmentFitter::largest(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

LinearSegment SegmentFitter::begin(MotionSample& sample, const Fine3& exact, const Fine3& rate, Tick now,
                                   const SegmentLimits& limits) {
  const auto low = [&](std::size_t axis) { return static_cast<std::int32_t>(rate[axis]); };
  sample.note(exact, {low(0), low(1), low(2)}, now);
  misses_ = smooth_fits_ = 0;
  return place(exact, {.rate = floats_of(rate), .grain = 3}, now, limits);
}

void SegmentFitter::watch_curve(const LinearSegment& segment, Vec3 acceleration, Tick now) {
  constexpr float kUnit = kOneStep / 4, kMost = kUnit * std::numeric_limits<std::int16_t>::max();
  const float magnitude = largest(acceleration);
  const Vec3 before = floats_of(std::exchange(last_acceleration_, {})) * kUnit;
  const int smooth_fits = std::exchange(smooth_fits_, 0);
  if (magnitude < kLeastTrend * kOneStep || magnitude > kMost) return;
  const auto kept = [&](float part) { return static_cast<std::int16_t>(part / kUnit); };
  last_acceleration_ = {kept(acceleration.x), kept(acceleration.y), kept(acceleration.z)};
  if (largest(acceleration - before) < 0.75F * magnitude && segment.moving() && now - segment.since <= 2)
    smooth_fits_ = static_cast<std::uint8_t>(std::min<int>(smooth_fits, kSmoothFitsBeforeTrend) + 1);
}

/// A new rate costs more than it saves, unless the old one is `off` by much more than the speed changes in a tick.
bool SegmentFitter::is_noise(Vec3 off, Vec3 acceleration, const SegmentLimits& limits) const {
  const float magnitude = largest(acceleration);
  return magnitude > static_cast<float>(limits.teleport) ||
         (misses_ >= kNoisy && magnitude > 1.5F * kOneStep && largest(off) < 2.5F * magnitude + kOneStep);
}

SegmentFitter::Guess SegmentFitter::guess(const LinearSegment& segment, const Fine3& exact, Vec3 speed,
                                          Vec3 acceleration, Tick now, const SegmentLimits& limits) const {
  if (misses_ >= kNoisy && largest(acceleration) > 1.5F * kOneStep) return {.rate = speed};
  // What starts from rest, as a projectile does, often goes straight for long.
  if (!segment.moving()) return {.rate = speed, .grain = largest(speed) > 32 * kOneStep ? 2U : 1U};

  const auto age = static_cast<float>(now - segment.since);
  if (age < 2) return {.rate = speed};
  const auto drift = [&](std::size_t axis) {
    return wrap_signed(exact[axis] - segment.at(axis, now), limits.wrap_bits) - first_error_[axis];
  };
  const Vec3 mean = floats_of(segment.rate) + floats_of(Fine3{drift(0), drift(1), drift(2)}) / age;
  const Vec3 gained = speed - mean;
  if (age >= 8 && largest(gained) < kOneStep / 32) return {.rate = mean, .grain = age >= 48 ? 3U : 2U};

  // On a smooth curve, the whole segment's gain in speed agrees with the last tick's.
  const Vec3 bend = 2 * gained / (age - 1);
  if (largest(acceleration - bend) > largest(acceleration) / 2 + kOneStep / 64)
    return {.rate = speed, .grain = age < 8 ? 0U : 1U};
  // The longest chord that stays within the tolerance has the speed of the curve at its middle.
  const Vec3 steady = age >= 8 ? bend : acceleration;
  const float ticks =
      std::min(3 * std::sqrt(static_cast<float>(limits.tolerance) / (largest(steady) + 1)), kLongestCurve);
  return {.rate = speed + steady * ((ticks + 1) / 2),
          .bend = steady,
          .grain = (ticks >= 5 ? 1U : 0U) + (ticks >= 16 ? 1U : 0U)};
}

LinearSegment SegmentFitter::start_at(LinearSegment segment, const Fine3& exact, const Fine3& offset, Tick now,
                                      const SegmentLimits& limits) {
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t start = round_shift(exact[axis] - offset[axis], kFineBits);
    first_error_[axis] = static_cast<std::int16_t>(exact[axis] - start * kStep);
    segment.start[axis] = static_cast<std::int32_t>(wrap_signed(start, limits.wrap_bits - kFineBits));
  }
  segment.since = segment.moving() ? now : 0;
  return segment;
}

LinearSegment SegmentFitter::place(const Fine3& exact, const Guess& guess, Tick now, const SegmentLimits& limits) {
  const std::int32_t grain = 1 << kRateGrains[guess.grain];
  // One more than the largest, so that no bend gives no offset.
  const Vec3 outward =
      guess.bend * ((static_cast<float>(limits.tolerance - 1) - kOneStep / 2) / (largest(guess.bend) + 1));
  const auto rounded = [&](float rate) {
    return (static_cast<std::int32_t>(std::clamp(rate, -kMaxRate, kMaxRate)) + grain / 2) & -grain;
  };
  const auto offset = [](float part) { return static_cast<std::int64_t>(part); };
  return start_at({.rate = {rounded(guess.rate.x), rounded(guess.rate.y), rounded(guess.rate.z)}}, exact,
                  {offset(outward.x), offset(outward.y), offset(outward.z)}, now, limits);
}

[[gnu::flatten]] LinearSegment SegmentFitter::fit(MotionSample& sample, const LinearSegment& segment,
                                                  const Fine3& exact, Tick now, const SegmentLimits& limits) {
  const bool missed = segment.moving() && now - segment.since == 1;
  misses_ = static_cast<std::uint8_t>(std::clamp<int>(misses_ + (missed ? 1 : -1), 0, kMaxMisses));
  const MotionSample::Steps3 steps{sample.speed_to(exact, 0, limits), sample.speed_to(exact, 1, limits),
                                   sample.speed_to(exact, 2, limits)};
  const auto speed = floats_of(steps);
  const Vec3 acceleration =
      static_cast<std::uint32_t>(now - 1) == sample.tick_ ? speed - floats_of(sample.speed_) : speed;
  sample.note(exact, steps, now);
  if ((steps[0] | steps[1] | steps[2]) == 0) return start_at({}, exact, {}, now, limits);
  if (limits.trends) watch_curve(segment, acceleration, now);
  if (curving()) {
    Start away;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t start = round_shift(exact[axis], kFineBits);
      away[axis] = static_cast<std::int32_t>(start - round_shift(segment.at(axis, now), kFineBits));
      first_error_[axis] = static_cast<std::int16_t>(exact[axis] - start * kStep);
    }
    return bent(segment, away, now);
  }
  if (is_noise(speed - floats_of(segment.rate), acceleration, limits)) return start_at(segment, exact, {}, now, limits);
  return place(exact, guess(segment, exact, speed, acceleration, now, limits), now, limits);
}

}  // namespace tidepool::detail
