// Writes and reads motion segments. docs/protocol.md has the layout.
#include <optional>

#include "common/codec/motion.hpp"

namespace tidepool::detail {
namespace {

/// The modes of a change. A mode below `kSameRate` is the index of the new rate's grain.
constexpr std::size_t kSameRate = kRateGrains.size();
constexpr std::size_t kAnew = kSameRate + 1;  ///< The same rate, from a start that is too far for a difference.
constexpr std::size_t kStop = kAnew + 1;
/// Comes before another mode, when a rotation about Z alone gains pitch or roll.
constexpr std::size_t kTilt = kStop + 1;
/// For a position, the same code begins a trend.
constexpr std::size_t kBeginTrend = kTilt;

struct ModeCode {
  std::uint8_t bits, length;
};
constexpr std::array<ModeCode, kTilt + 1> kModeCodes{
    {{0b00, 2}, {0b01, 2}, {0b0011, 4}, {0b01111, 5}, {0b10, 2}, {0b0111, 4}, {0b1011, 4}, {0b11111, 5}}};

/// Exp-Golomb orders of the differences on one axis. Most games move far less in height than across.
struct Orders {
  int start;
  int moved_start;  ///< For when the rate stays, so that only the start changes.
  std::array<int, 2> rate;
};
constexpr Orders kAcross = {1, 2, {2, 4}}, kHeight = {0, 0, {0, 1}}, kYaw = {3, 4, {4, 5}}, kLean = {2, 2, {2, 4}};

/// The same for the offset from the item before, which is usually in the same cell and at much the same height.
constexpr std::array<int, 3> kNeighbourOrders = {11, 11, 4};

constexpr std::uint64_t kMaxAge = std::uint64_t{1} << 48;

std::size_t grain_of(const LinearSegment& segment) {
  const int zeros = std::countr_zero(static_cast<std::uint32_t>(segment.rate[0] | segment.rate[1] | segment.rate[2]));
  return (zeros < kRateGrains[0] ? 1U : 0U) + (zeros < kRateGrains[1] ? 1U : 0U) + (zeros < kRateGrains[2] ? 1U : 0U);
}

std::int32_t narrow(std::int64_t a, std::int64_t b, int shift = 0) {
  return static_cast<std::int32_t>((static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b)) << shift);
}

bool tilted(const LinearSegment& segment) {
  return (segment.start[1] | segment.start[2] | segment.rate[1] | segment.rate[2]) != 0;
}

void write_mode(BitRun& out, std::size_t mode) { out.write(kModeCodes[mode].bits, kModeCodes[mode].length); }

std::size_t read_mode(BitReader& in) {
  const auto two = static_cast<std::size_t>(in.read(2));
  if (two < 3) return two == 2 ? kSameRate : two;
  const auto more = static_cast<std::size_t>(in.read(2));
  if (more < 3) return std::array{std::size_t{2}, kAnew, kStop}[more];
  return in.flag() ? kTilt : 3;
}

/// Where the old segment says that the new one starts. What stops has most often not moved since the tick before.
std::int64_t expected_start(const LinearSegment& was, std::size_t axis, std::size_t mode, Tick now) {
  return round_shift(was.at(axis, mode == kStop ? now - 1 : now), kFineBits);
}

/// One axis of a change, as differences from what the old segment predicts.
struct Residual {
  std::int64_t start = 0;
  std::int64_t rate = 0;
};

/// The two coarse grains follow curves, by small differences. The fine ones start straight runs at any speed.
void write_residual(BitRun& out, Residual residual, std::size_t mode, const Orders& orders) {
  out.signed_golomb(residual.start, mode == kSameRate ? orders.moved_start : orders.start);
  if (mode < 2) {
    out.signed_golomb(residual.rate, orders.rate[mode]);
  } else if (mode < kSameRate) {
    out.sized(zigzag(residual.rate), 3);
  }
}

Residual read_residual(BitReader& in, std::size_t mode, const Orders& orders) {
  Residual residual{.start = in.signed_golomb(mode == kSameRate ? orders.moved_start : orders.start)};
  if (mode < kSameRate) residual.rate = mode < 2 ? in.signed_golomb(orders.rate[mode]) : unzigzag(in.sized(3));
  return residual;
}

/// Whether one bit says that the height goes on as it was, as it does on a floor.
bool may_skip_height(const LinearSegment& was, std::size_t mode) { return was.rate[2] == 0 && mode < kSameRate; }

template <bool kRotation>
const Orders& orders_of(std::size_t axis) {
  if (kRotation) return axis == 0 ? kYaw : kLean;
  return axis < 2 ? kAcross : kHeight;
}

template <bool kRotation>
bool anew_is_shorter(const LinearSegment& next, const std::array<Residual, 3>& residuals, std::size_t axes,
                     const Range3& range) {
  int saved = 2 - kModeCodes[kAnew].length;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (!range.holds(axis, next.start[axis])) return false;
    const std::int64_t start = residuals[axis].start;
    saved +=
        golomb_bits(zigzag(start), orders_of<kRotation>(axis).moved_start) - (start != 0 ? range.bits[axis] : 0) - 1;
  }
  return saved > 0;
}

template <bool kRotation, std::size_t kAxes>
void write_change(BitRun& out, const LinearSegment& was, const LinearSegment& next, Tick now, const Range3& range) {
  constexpr std::uint64_t kNeverAnew = 128;
  std::size_t mode = kSameRate;
  if (!next.has_rate_of(was)) mode = next.moving() ? grain_of(next) : kStop;
  const int grain = mode < kSameRate ? kRateGrains[mode] : 0;
  std::array<Residual, 3> residuals;
  std::uint64_t sizes = 0;
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    const std::int64_t start = next.start[axis] - expected_start(was, axis, mode, now);
    residuals[axis] = {wrap_signed(start, kRotation ? range.bits[axis] : 32),
                       (next.rate[axis] >> grain) - round_shift(was.rate[axis], grain)};
    sizes |= zigzag(residuals[axis].start);
  }
  if (sizes >= kNeverAnew && mode == kSameRate && anew_is_shorter<kRotation>(next, residuals, kAxes, range)) {
    write_mode(out, kAnew);
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      out.flag(residuals[axis].start != 0);
      if (residuals[axis].start != 0) range.write(out, axis, next.start[axis]);
    }
    return;
  }
  write_mode(out, mode);
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    if (!kRotation && axis == 2 && may_skip_height(was, mode)) {
      const bool level = (residuals[2].start | residuals[2].rate) == 0;
      out.flag(level);
      if (level) return;
    }
    write_residual(out, residuals[axis], mode, orders_of<kRotation>(axis));
  }
}

template <bool kRotation>
void read_change(BitReader& in, std::size_t mode, LinearSegment& segment, Tick now, const Range3& range) {
  const std::size_t axes = !kRotation || tilted(segment) || mode == kTilt ? 3 : 1;
  if (kRotation && mode == kTilt) mode = read_mode(in);
  if (mode == kTilt) in.reject();
  LinearSegment next;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::int64_t expected = expected_start(segment, axis, mode, now);
    Residual residual;
    if (mode == kAnew) {
      if (in.flag()) residual.start = range.read(in, axis) - expected;
    } else if (kRotation || axis < 2 || !may_skip_height(segment, mode) || !in.flag()) {
      residual = read_residual(in, mode, orders_of<kRotation>(axis));
    }
    const std::int32_t start = narrow(expected, residual.start);
    next.start[axis] = static_cast<std::int32_t>(wrap_signed(start, kRotation ? range.bits[axis] : 32));
    if (mode < kSameRate) {
      next.rate[axis] = narrow(round_shift(segment.rate[axis], kRateGrains[mode]), residual.rate, kRateGrains[mode]);
    } else if (mode != kStop) {
      next.rate[axis] = segment.rate[axis];
    }
  }
  next.since = next.moving() ? now : 0;
  segment = next;
}

constexpr int kWidthBits = 5;
constexpr std::uint16_t kTrendMark = 1 << 3 * kWidthBits;
constexpr int kFirstBendOrder = 2;

unsigned width_of(const Trend& trend, std::size_t axis) { return trend.widths >> kWidthBits * axis & 31U; }

int order_of(const Trend& trend, std::size_t axis) {
  if (!trend.active()) return axis < 2 ? kFirstBendOrder : 0;
  return static_cast<int>(std::max(width_of(trend, axis), 1U) - 1) / 2;
}

void follow(Trend& trend, const Start& steps) {
  Trend next{.widths = kTrendMark};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto width = static_cast<unsigned>(std::bit_width(zigzag(std::int64_t{steps[axis]} - trend.bend[axis])));
    // The first bend was not predicted at all, and the next is usually off by a fraction of it.
    const unsigned usual = trend.active() ? width_of(trend, axis) / 2 + width : width;
    next.widths = static_cast<std::uint16_t>(next.widths | std::min(usual, 31U) << kWidthBits * axis);
    next.bend[axis] = static_cast<std::int16_t>(steps[axis]);
  }
  trend = next;
}

/// The steps for which `bent` gives `next`, if there are any that a trend can hold.
std::optional<Start> bend_between(const LinearSegment& was, const LinearSegment& next, Tick now) {
  Start steps;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int64_t gain = std::int64_t{next.rate[axis]} - was.rate[axis];
    steps[axis] = static_cast<std::int16_t>(gain >> kFineBits);
    if (gain != steps[axis] * kStep || next.start[axis] - steps[axis] != round_shift(was.at(axis, now), kFineBits))
      return {};
  }
  return next.moving() ? std::optional(steps) : std::nullopt;
}

void write_place(BitRun& out, const Range3& places, std::size_t axis, std::int32_t start, const Start* beside) {
  if (beside != nullptr) {
    const std::uint64_t way = zigzag(std::int64_t{start} - (*beside)[axis]);
    const bool close = golomb_bits(way, kNeighbourOrders[axis]) < places.bits[axis];
    out.flag(close);
    if (close) {
      out.golomb(way, kNeighbourOrders[axis]);
      return;
    }
  }
  places.write(out, axis, start);
}

std::int32_t read_place(BitReader& in, const Range3& places, std::size_t axis, const Start* beside) {
  if (beside != nullptr && in.flag()) return narrow((*beside)[axis], in.signed_golomb(kNeighbourOrders[axis]));
  return narrow(places.read(in, axis), 0);
}

void write_rates(BitRun& out, const LinearSegment& segment, Tick now, std::size_t axes) {
  out.flag(segment.moving());
  if (!segment.moving()) return;
  const std::size_t grain = grain_of(segment);
  out.write(grain, 2);
  out.golomb(static_cast<std::uint64_t>(now - segment.since), 2);
  for (std::size_t axis = 0; axis < axes; ++axis) out.sized(zigzag(segment.rate[axis] >> kRateGrains[grain]), 3);
}

/// Returns true for rates that say that it moves, but are all zero. They announce a trend.
bool read_rates(BitReader& in, LinearSegment& segment, Tick now, std::size_t axes) {
  if (!in.flag()) return false;
  const int bits = kRateGrains[static_cast<std::size_t>(in.read(2))];
  segment.since = now - static_cast<Tick>(in.at_most(in.golomb(2), kMaxAge));
  for (std::size_t axis = 0; axis < axes; ++axis) segment.rate[axis] = narrow(unzigzag(in.sized(3)), 0, bits);
  return !segment.moving();
}

void write_trend(BitRun& out, const Trend& trend) {
  out.flag(true);
  out.write(0, 2);
  out.golomb(0, 2);
  for (std::size_t axis = 0; axis < 3; ++axis) out.sized(0, 3);
  out.write(trend.widths & (kTrendMark - 1U), 3 * kWidthBits);
  for (std::size_t axis = 0; axis < 3; ++axis) out.signed_golomb(trend.bend[axis], order_of(trend, axis) + 1);
}

Trend read_trend(BitReader& in) {
  Trend trend{.widths = static_cast<std::uint16_t>(kTrendMark | in.read(3 * kWidthBits))};
  for (std::size_t axis = 0; axis < 3; ++axis)
    trend.bend[axis] = static_cast<std::int16_t>(in.signed_golomb(order_of(trend, axis) + 1));
  return trend;
}

}  // namespace

LinearSegment bent(const LinearSegment& was, const Start& steps, Tick now) {
  LinearSegment next;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    next.start[axis] = narrow(round_shift(was.at(axis, now), kFineBits), steps[axis]);
    next.rate[axis] = narrow(was.rate[axis], steps[axis] * kStep);
  }
  next.since = next.moving() ? now : 0;
  return next;
}

[[gnu::flatten]] void Space::write_motion(BitWriter& writer, const Motion& motion, const Trend& trend, Tick now,
                                          const Start* beside) const {
  BitRun out(writer);
  const auto& [position, rotation] = motion;
  // The offset of an attached actor need not lie within the bounds.
  bool inside = true;
  for (std::size_t axis = 0; axis < 3; ++axis) inside = inside && places_.holds(axis, position.start[axis]);
  out.flag(inside);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (inside) {
      write_place(out, places_, axis, position.start[axis], beside);
    } else {
      out.sized(zigzag(position.start[axis]), 3);
    }
  }
  if (trend.active()) write_trend(out, trend);
  write_rates(out, position, now, 3);

  const std::size_t axes = tilted(rotation) ? 3 : 1;
  out.flag(axes == 3);
  for (std::size_t axis = 0; axis < axes; ++axis) angles_.write(out, axis, rotation.start[axis]);
  write_rates(out, rotation, now, axes);
}

Motion Space::read_motion(BitReader& in, Trend& trend, Tick now, const Start* beside) const {
  Motion motion;
  const bool inside = in.flag();
  for (std::size_t axis = 0; axis < 3; ++axis)
    motion.position.start[axis] = inside ? read_place(in, places_, axis, beside) : narrow(unzigzag(in.sized(3)), 0);
  trend = {};
  if (read_rates(in, motion.position, now, 3)) {
    trend = read_trend(in);
    read_rates(in, motion.position, now, 3);
  }

  const std::size_t axes = in.flag() ? 3 : 1;
  for (std::size_t axis = 0; axis < axes; ++axis) motion.rotation.start[axis] = narrow(angles_.read(in, axis), 0);
  read_rates(in, motion.rotation, now, axes);
  return motion;
}

[[gnu::flatten]] void Space::write_position_change(BitWriter& writer, const LinearSegment& was,
                                                   const LinearSegment& next, bool curving, Trend& trend,
                                                   Tick now) const {
  BitRun out(writer);
  const std::optional<Start> steps = curving || trend.active() ? bend_between(was, next, now) : std::nullopt;
  if (trend.active()) out.flag(steps.has_value());
  if (!steps) {
    trend = {};
    write_change<false, 3>(out, was, next, now, places_);
    return;
  }
  if (!trend.active()) write_mode(out, kBeginTrend);
  for (std::size_t axis = 0; axis < 3; ++axis)
    out.signed_golomb((*steps)[axis] - trend.bend[axis], order_of(trend, axis));
  follow(trend, *steps);
}

void Space::read_position_change(BitReader& in, LinearSegment& segment, Trend& trend, Tick now) const {
  if (!trend.active() || !in.flag()) {
    trend = {};
    if (const std::size_t mode = read_mode(in); mode != kBeginTrend)
      return read_change<false>(in, mode, segment, now, places_);
  }
  Start steps;
  for (std::size_t axis = 0; axis < 3; ++axis)
    steps[axis] = narrow(trend.bend[axis], in.signed_golomb(order_of(trend, axis)));
  segment = bent(segment, steps, now);
  follow(trend, steps);
}

[[gnu::flatten]] void Space::write_rotation_change(BitWriter& writer, const LinearSegment& was,
                                                   const LinearSegment& next, Tick now) const {
  BitRun out(writer);
  if (!tilted(was) && !tilted(next)) {
    write_change<true, 1>(out, was, next, now, angles_);
    return;
  }
  if (!tilted(was)) write_mode(out, kTilt);
  write_change<true, 3>(out, was, next, now, angles_);
}

void Space::read_rotation_change(BitReader& in, LinearSegment& segment, Tick now) const {
  read_change<true>(in, read_mode(in), segment, now, angles_);
}

}  // namespace tidepool::detail
