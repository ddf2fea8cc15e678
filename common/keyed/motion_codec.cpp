// Lines on the wire. docs/protocol.md has the layout.
#include "common/keyed/motion.hpp"

namespace tidepool::detail {
namespace {

/// What a change does to the rate. Below `kSameRate`, it is the index of the new rate's grain.
constexpr std::size_t kSameRate = kRateGrains.size();
constexpr std::size_t kStop = kSameRate + 1;

/// Exp-Golomb orders for each axis. Most games move far less in height than across.
using Orders = std::array<int, 3>;
constexpr Orders kPositionOrders = {1, 1, 0};
constexpr Orders kRotationOrders = {3, 2, 2};

constexpr std::uint64_t kMaxAge = std::uint64_t{1} << 48;

std::size_t grain_of(const Line& line) {
  const auto all = static_cast<std::uint32_t>(line.rate[0] | line.rate[1] | line.rate[2]);
  std::size_t grain = 0;
  while ((all & low_bits(kRateGrains[grain])) != 0) ++grain;
  return grain;
}

std::int32_t narrow(std::int64_t a, std::int64_t b, int shift = 0) {
  return static_cast<std::int32_t>((static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b)) << shift);
}

bool tilted(const Line& line) { return (line.start[1] | line.start[2] | line.rate[1] | line.rate[2]) != 0; }

void write_mode(BitWriter& out, std::size_t mode) {
  if (mode < 2) {
    out.write(mode, 2);
  } else if (mode == kSameRate) {
    out.write(2, 2);
  } else {
    out.write(3 | (mode == kStop ? 2 : mode - 2) << 2, 4);
  }
}

std::size_t read_mode(BitReader& in) {
  const std::uint64_t code = in.read(2);
  if (code < 3) return code == 2 ? kSameRate : code;
  const std::uint64_t rest = in.at_most(in.read(2), 2);
  return rest == 2 ? kStop : rest + 2;
}

/// The two coarse grains follow curves, by small differences. The fine ones start straight runs at any speed.
void write_rate(BitWriter& out, std::int64_t difference, std::size_t grain, int order) {
  if (grain < 2) {
    out.signed_golomb(difference, order + static_cast<int>(grain) * 2);
  } else {
    out.sized(zigzag(difference), 3);
  }
}

std::int64_t read_rate(BitReader& in, std::size_t grain, int order) {
  return grain < 2 ? in.signed_golomb(order + static_cast<int>(grain) * 2) : unzigzag(in.sized(3));
}

/// Where the old line says that the new one starts. What stops has most often not moved since the tick before.
std::int64_t expected_start(const Line& was, std::size_t axis, std::size_t mode, Tick now) {
  return round_shift(was.at(axis, mode == kStop ? now - 1 : now), kFineBits);
}

/// `wrap_bits` is the width of a start value: differences are taken the short way round it.
void write_change(BitWriter& out, const Line& was, const Line& next, Tick now, std::size_t axes, const Orders& orders,
                  int wrap_bits) {
  std::size_t mode = kSameRate;
  if (next.rate != was.rate) mode = next.moving() ? grain_of(next) : kStop;
  write_mode(out, mode);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    out.signed_golomb(wrap_signed(next.start[axis] - expected_start(was, axis, mode, now), wrap_bits), orders[axis]);
    if (mode >= kSameRate) continue;
    const int bits = kRateGrains[mode];
    write_rate(out, (next.rate[axis] >> bits) - round_shift(was.rate[axis], bits), mode, orders[axis]);
  }
}

void read_change(BitReader& in, Line& line, Tick now, std::size_t axes, const Orders& orders, int wrap_bits) {
  const std::size_t mode = read_mode(in);
  Line next;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const std::int32_t start = narrow(expected_start(line, axis, mode, now), in.signed_golomb(orders[axis]));
    next.start[axis] = static_cast<std::int32_t>(wrap_signed(start, wrap_bits));
    if (mode == kSameRate) next.rate[axis] = line.rate[axis];
    if (mode >= kSameRate) continue;
    const int bits = kRateGrains[mode];
    next.rate[axis] = narrow(round_shift(line.rate[axis], bits), read_rate(in, mode, orders[axis]), bits);
  }
  next.since = next.moving() ? now : 0;
  line = next;
}

void write_rates(BitWriter& out, const Line& line, Tick now, std::size_t axes) {
  out.flag(line.moving());
  if (!line.moving()) return;
  const std::size_t grain = grain_of(line);
  out.write(grain, 2);
  out.golomb(static_cast<std::uint64_t>(now - line.since), 2);
  for (std::size_t axis = 0; axis < axes; ++axis) out.sized(zigzag(line.rate[axis] >> kRateGrains[grain]), 3);
}

void read_rates(BitReader& in, Line& line, Tick now, std::size_t axes) {
  if (!in.flag()) return;
  const int bits = kRateGrains[in.read(2)];
  line.since = now - static_cast<Tick>(in.at_most(in.golomb(2), kMaxAge));
  for (std::size_t axis = 0; axis < axes; ++axis) line.rate[axis] = narrow(unzigzag(in.sized(3)), 0, bits);
}

}  // namespace

void Space::write_motion(BitWriter& out, const Motion& motion, Tick now) const {
  const auto& [position, rotation] = motion;
  const auto above_lowest = [&](std::size_t axis) {
    return static_cast<std::uint64_t>(motion.position.start[axis] - lowest_step_[axis]);
  };
  // The offset of an attached actor need not lie within the bounds.
  bool inside = true;
  for (std::size_t axis = 0; axis < 3; ++axis) inside = inside && above_lowest(axis) <= low_bits(axis_bits_[axis]);
  out.flag(inside);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (inside) {
      out.write(above_lowest(axis), axis_bits_[axis]);
    } else {
      out.sized(zigzag(position.start[axis]), 3);
    }
  }
  write_rates(out, position, now, 3);

  const std::size_t axes = tilted(rotation) ? 3 : 1;
  out.flag(axes == 3);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    out.write(static_cast<std::uint64_t>(rotation.start[axis]) & low_bits(turn_bits_), turn_bits_);
  }
  write_rates(out, rotation, now, axes);
}

Motion Space::read_motion(BitReader& in, Tick now) const {
  Motion motion;
  const bool inside = in.flag();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    motion.position.start[axis] = inside
                                      ? narrow(static_cast<std::int64_t>(in.read(axis_bits_[axis])), lowest_step_[axis])
                                      : narrow(unzigzag(in.sized(3)), 0);
  }
  read_rates(in, motion.position, now, 3);

  const std::size_t axes = in.flag() ? 3 : 1;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const auto steps = static_cast<std::int64_t>(in.read(turn_bits_));
    motion.rotation.start[axis] = static_cast<std::int32_t>(wrap_signed(steps, turn_bits_));
  }
  read_rates(in, motion.rotation, now, axes);
  return motion;
}

void Space::write_position_change(BitWriter& out, const Line& was, const Line& next, Tick now) {
  write_change(out, was, next, now, 3, kPositionOrders, 32);
}

void Space::read_position_change(BitReader& in, Line& line, Tick now) {
  read_change(in, line, now, 3, kPositionOrders, 32);
}

void Space::write_rotation_change(BitWriter& out, const Line& was, const Line& next, Tick now) const {
  out.flag(tilted(next));
  write_change(out, was, next, now, tilted(next) ? 3 : 1, kRotationOrders, turn_bits_);
}

void Space::read_rotation_change(BitReader& in, Line& line, Tick now) const {
  read_change(in, line, now, in.flag() ? 3 : 1, kRotationOrders, turn_bits_);
}

}  // namespace tidepool::detail
