#include "server/replication/line_fitter.hpp"

namespace tidepool::detail {
namespace {

constexpr float kOneStep = kStep;
constexpr float kMaxRate = 0x1p30F;
/// With this many misses the motion is taken for noise around a slowly changing speed.
constexpr std::uint8_t kNoisy = 3, kMaxMisses = 6;
/// No curve is trusted to go on for more ticks than this.
constexpr float kLongestCurve = 24;

float largest(const std::array<float, 3>& v) { return std::max({std::abs(v[0]), std::abs(v[1]), std::abs(v[2])}); }

template <class Make>
std::array<float, 3> each_axis(Make make) {
  return {static_cast<float>(make(0U)), static_cast<float>(make(1U)), static_cast<float>(make(2U))};
}

}  // namespace

Line LineFitter::begin(const Fine3& truth, const Fine3& rate, Tick now, const Limits& limits) {
  truth_ = truth;
  speed_ = each_axis([&](std::size_t axis) { return rate[axis]; });
  tick_ = static_cast<std::uint16_t>(now);
  misses_ = 0;
  return place(truth, {.rate = speed_, .grain = 3}, now, limits);
}

LineFitter::Guess LineFitter::guess(const Line& line, const Sample& sample, Tick now, const Limits& limits) const {
  const bool followed = static_cast<std::uint16_t>(now - 1) == tick_;
  const Float3 speed = each_axis([&](std::size_t axis) { return sample.speed[axis]; });
  const Float3 rate = each_axis([&](std::size_t axis) { return line.rate[axis]; });
  const Float3 push = each_axis([&](std::size_t axis) { return speed[axis] - (followed ? speed_[axis] : 0); });
  if (largest(push) > static_cast<float>(limits.jump)) return {.rate = rate, .grain = 3};

  if (misses_ >= kNoisy && largest(push) > kOneStep) {
    const Float3 off = each_axis([&](std::size_t axis) { return speed[axis] - rate[axis]; });
    if (largest(off) < largest(push) + kOneStep) return {.rate = rate, .grain = 3};
    return {.rate = each_axis([&](std::size_t axis) { return rate[axis] + off[axis] * 0.75F; })};
  }
  // What starts from rest, as a projectile does, often goes straight for long.
  if (!line.moving()) return {.rate = speed, .grain = largest(speed) > 32 * kOneStep ? 2U : 1U};

  const auto age = static_cast<float>(now - line.since);
  if (age < 2) return {.rate = speed, .grain = 1};
  const Float3 mean = each_axis(
      [&](std::size_t axis) { return rate[axis] + static_cast<float>(sample.error[axis] - first_error_[axis]) / age; });
  const Float3 gained = each_axis([&](std::size_t axis) { return speed[axis] - mean[axis]; });
  if (age >= 8 && largest(gained) < kOneStep / 32) return {.rate = mean, .grain = age >= 48 ? 3U : 2U};

  // On a smooth curve, the whole line's gain in speed agrees with the last tick's.
  const Float3 bend = each_axis([&](std::size_t axis) { return 2 * gained[axis] / (age - 1); });
  const float doubt = largest(each_axis([&](std::size_t axis) { return push[axis] - bend[axis]; }));
  if (doubt > largest(push) / 2 + kOneStep / 64) return {.rate = speed, .grain = 1};
  // The longest chord that stays within the tolerance has the speed of the curve at its middle.
  const Float3& steady = age >= 8 ? bend : push;
  const float ticks =
      std::min(3 * std::sqrt(static_cast<float>(limits.tolerance) / (largest(steady) + 1)), kLongestCurve);
  return {.rate = each_axis([&](std::size_t axis) { return speed[axis] + steady[axis] * (ticks + 1) / 2; }),
          .bend = steady,
          .grain = ticks < 5    ? 0U
                   : ticks < 16 ? 1U
                                : 2U};
}

Line LineFitter::place(const Fine3& truth, const Guess& guess, Tick now, const Limits& limits) {
  Line line;
  const int grain = kRateGrains[guess.grain];
  const float most_bend = largest(guess.bend);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float share = most_bend > 0 ? guess.bend[axis] / most_bend : 0;
    const auto offset = static_cast<std::int64_t>(share * (static_cast<float>(limits.tolerance - 1) - kOneStep / 2));
    const std::int64_t start = round_shift(truth[axis] - offset, kFineBits);
    first_error_[axis] = static_cast<std::int16_t>(truth[axis] - start * kStep);
    line.start[axis] = static_cast<std::int32_t>(wrap_signed(start, limits.wrap_bits - kFineBits));
    const auto rate = static_cast<std::int64_t>(std::clamp(guess.rate[axis], -kMaxRate, kMaxRate));
    line.rate[axis] = static_cast<std::int32_t>(round_shift(rate, grain) << grain);
  }
  line.since = line.moving() ? now : 0;
  return line;
}

Line LineFitter::fit(const Line& line, const Fine3& truth, const Sample& sample, Tick now, const Limits& limits) {
  const bool missed = line.moving() && now - line.since == 1;
  misses_ = static_cast<std::uint8_t>(missed ? std::min<int>(misses_ + 1, kMaxMisses) : std::max(misses_ - 1, 0));
  return place(truth, sample.speed == Fine3{} ? Guess{} : guess(line, sample, now, limits), now, limits);
}

}  // namespace tidepool::detail
