// Motion as linear segments: a start value, a rate and a start tick. They are integers, so that server and clients
// extrapolate to the same bits.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "common/codec/bits.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// A step is the unit to which a position or an angle is quantized. A segment starts on a whole step. Its rate, and
/// values along it, are in fine units, which have this many more bits.
inline constexpr int kFineBits = 12;
inline constexpr std::int64_t kStep = std::int64_t{1} << kFineBits;

/// The precisions (grains) that a rate can have, as low bits dropped, coarsest first. Coarser is cheaper to send.
inline constexpr std::array<int, 4> kRateGrains = {11, 9, 5, 0};

/// Three values in fine units: x, y and z, or yaw, pitch and roll.
using Fine3 = std::array<std::int64_t, 3>;

constexpr std::int64_t round_shift(std::int64_t value, int bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + (std::uint64_t{1} << bits >> 1)) >> bits;
}

/// The angle of (|x|, |y|), to within 3e-8. It is several times faster than std::atan2, and every actor that turns
/// needs one in every tick. The series is Abramowitz and Stegun's 4.4.49, about an eighth of a turn.
inline double acute_angle(double y, double x) {
  const double t = (std::abs(y) - std::abs(x)) / (std::abs(y) + std::abs(x) + 1e-300);
  const double s = t * t, s2 = s * s, s4 = s2 * s2;
  const double low = (1 - 0.3333314528 * s) + (0.1999355085 - 0.1420889944 * s) * s2;
  const double high = (0.1065626393 - 0.0752896400 * s) + (0.0429096138 - 0.0161657367 * s) * s2 + 0.0028662257 * s4;
  return std::numbers::pi / 4 + t * (low + high * s4);
}

/// Three values in steps.
using Start = std::array<std::int32_t, 3>;

/// A position or a rotation that changes at a constant rate.
struct LinearSegment {
  Tick since = 0;  ///< Zero while still, so that equal segments have equal bits.
  Start start{};
  std::array<std::int32_t, 3> rate{};  ///< For each tick.

  [[nodiscard]] bool moving() const { return (rate[0] | rate[1] | rate[2]) != 0; }
  /// Unsigned arithmetic, so that no segment off the wire can overflow.
  [[nodiscard]] std::int64_t at(std::size_t axis, Tick tick) const {
    const std::uint64_t travel = static_cast<std::uint64_t>(rate[axis]) * static_cast<std::uint64_t>(tick - since);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(start[axis] * kStep) + travel);
  }
  [[nodiscard]] bool has_rate_of(const LinearSegment& other) const {
    return ((rate[0] ^ other.rate[0]) | (rate[1] ^ other.rate[1]) | (rate[2] ^ other.rate[2])) == 0;
  }
  bool operator==(const LinearSegment&) const = default;
};

struct Motion {
  LinearSegment position{};
  LinearSegment rotation{};

  [[nodiscard]] bool moving() const { return position.moving() || rotation.moving(); }
  bool operator==(const Motion&) const = default;
};

/// How a position's rate has been changing, while it needs a new segment in nearly every tick. The next change is coded
/// against it.
struct Trend {
  std::array<std::int16_t, 3> bend{};  ///< The last change of rate, in steps.
  /// Zero if there is no trend. Otherwise a one, and below it five bits for each axis: twice the usual width in bits of
  /// what the trend fails to predict.
  std::uint16_t widths = 0;

  [[nodiscard]] bool active() const { return widths != 0; }
  bool operator==(const Trend&) const = default;
};

/// The range of a segment's start on each axis, and its fixed-width encoding.
struct Range3 {
  std::array<std::int64_t, 3> lowest{};
  std::array<int, 3> bits{};

  [[nodiscard]] bool holds(std::size_t axis, std::int64_t start) const {
    return static_cast<std::uint64_t>(start - lowest[axis]) <= low_bits(bits[axis]);
  }
  void write(BitRun& out, std::size_t axis, std::int64_t start) const {
    out.write(static_cast<std::uint64_t>(start - lowest[axis]), bits[axis]);
  }
  std::int64_t read(BitReader& in, std::size_t axis) const {
    return static_cast<std::int64_t>(in.read(bits[axis])) + lowest[axis];
  }
};

/// Quantizes positions and rotations by a game's bounds and precisions, and writes and reads their segments.
class Space {
 public:
  explicit Space(const Manifest& manifest);

  [[nodiscard]] Fine3 to_fine(Vec3 position) const {
    return {static_cast<std::int64_t>(position.x * fine_per_metre_),
            static_cast<std::int64_t>(position.y * fine_per_metre_),
            static_cast<std::int64_t>(position.z * fine_per_metre_)};
  }
  /// Yaw, pitch and roll. The last two are exactly zero for a turn about Z.
  [[nodiscard]] Fine3 to_fine(Quat rotation) const {
    if (rotation.x != 0 || rotation.y != 0) return tilted_to_fine(rotation);
    // Twice the angle, so half turns of it make no difference.
    const double z = rotation.z, w = rotation.w;
    return {static_cast<std::int64_t>(std::copysign(acute_angle(z, w), z * w) * 2 * fine_per_radian_), 0, 0};
  }

  [[nodiscard]] Vec3 position_at(const LinearSegment& segment, Tick tick) const;
  [[nodiscard]] Quat rotation_at(const LinearSegment& segment, Tick tick) const;
  /// Metres a tick.
  [[nodiscard]] Vec3 rate_of(const LinearSegment& position) const;

  /// How far a segment may stray on each axis, in fine units, and still be within the precision once it is a float.
  [[nodiscard]] std::int64_t position_tolerance() const { return position_tolerance_; }
  /// The same for yaw, pitch and roll together.
  [[nodiscard]] std::int64_t rotation_tolerance() const { return rotation_tolerance_; }
  /// A whole turn is 2 to the power of this many steps.
  [[nodiscard]] int turn_bits() const { return turn_bits_; }
  /// Where the offset of an attached actor may lie, under a parent that is not scaled down.
  [[nodiscard]] const Bounds& offset_bounds() const { return offset_bounds_; }

  /// Writes both segments in full. `now` is any tick that both sides know and that is not before their start. `beside`
  /// is a position that both know and that is likely to be near.
  void write_motion(BitWriter& writer, const Motion& motion, const Trend& trend, Tick now,
                    const Start* beside = nullptr) const;
  Motion read_motion(BitReader& in, Trend& trend, Tick now, const Start* beside = nullptr) const;

  /// Writes a segment that starts at `now`, as its difference from the one before it. Both sides update the trend,
  /// which begins only if the writer says that the position is `curving`.
  void write_position_change(BitWriter& writer, const LinearSegment& was, const LinearSegment& next, bool curving,
                             Trend& trend, Tick now) const;
  void read_position_change(BitReader& in, LinearSegment& segment, Trend& trend, Tick now) const;
  void write_rotation_change(BitWriter& writer, const LinearSegment& was, const LinearSegment& next, Tick now) const;
  void read_rotation_change(BitReader& in, LinearSegment& segment, Tick now) const;

 private:
  [[nodiscard, gnu::noinline]] Fine3 tilted_to_fine(Quat rotation) const;

  double fine_per_metre_;
  int turn_bits_;
  double fine_per_radian_;
  Bounds offset_bounds_;
  std::int64_t position_tolerance_;
  std::int64_t rotation_tolerance_;
  Range3 places_, angles_;
};

/// The segment that starts `steps` away from where `was` leads, and whose rate is as much greater. Only such a change
/// can follow a `Trend`, which takes one small number for each axis.
LinearSegment bent(const LinearSegment& was, const Start& steps, Tick now);

/// `value` less whole turns of 2^`bits`, so that it is as near to zero as can be.
constexpr std::int64_t wrap_signed(std::int64_t value, int bits) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

}  // namespace tidepool::detail
