// Dead reckoning: decides when an actor has strayed from its segment, and chooses the next one. A poor choice costs
// only bytes, since any segment that starts within one quantization step of the exact value is correct.
#pragma once

#include "common/codec/motion.hpp"

namespace tidepool::detail {

/// Values are in fine units (see motion.hpp).
struct SegmentLimits {
  std::int64_t tolerance = 0;  ///< On each axis.
  std::int64_t teleport = 0;   ///< A change of speed above this is taken for a teleport, which will not go on.
  int wrap_bits = 64;          ///< Values repeat every 2 to the power of this.
  bool trends = false;         ///< Whether its changes can follow a `Trend`.
};

/// An actor's exact position or rotation, and its speed, as last seen. Most ticks of a moving actor touch only this and
/// its segment.
class MotionSample {
 public:
  /// Whether `exact` is still within the tolerance of the segment. Call it in each tick in which either moves. If it
  /// gives false it has recorded nothing, and `SegmentFitter` must give the next segment. The axes from `kAxes` on must
  /// be zero in both.
  template <std::size_t kAxes = 3>
  [[gnu::always_inline]] bool keeps_to(const LinearSegment& segment, const Fine3& exact, Tick now,
                                       const SegmentLimits& limits) {
    Steps3 speed{};
    bool strayed = false;
    std::int32_t any_speed = 0;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      const std::int64_t error = wrap_signed(exact[axis] - segment.at(axis, now), limits.wrap_bits);
      strayed |=
          static_cast<std::uint64_t>(error + limits.tolerance) > static_cast<std::uint64_t>(2 * limits.tolerance);
      any_speed |= speed[axis] = speed_to(exact, axis, limits);
    }
    // A segment must not creep on after the actor has stopped, however slowly, or traffic would never stop.
    if (strayed || (any_speed == 0 && segment.moving())) return false;
    note(exact, speed, now);
    return true;
  }

 private:
  friend class SegmentFitter;
  using Steps3 = std::array<std::int32_t, 3>;

  [[nodiscard]] std::int32_t speed_to(const Fine3& exact, std::size_t axis, const SegmentLimits& limits) const {
    return static_cast<std::int32_t>(wrap_signed(exact[axis] - exact_[axis], limits.wrap_bits));
  }
  void note(const Fine3& exact, const Steps3& speed, Tick now) {
    const auto low = [&](std::size_t axis) { return static_cast<std::int32_t>(exact[axis]); };
    exact_ = {low(0), low(1), low(2)};
    speed_ = {speed[0], speed[1], speed[2]};
    tick_ = static_cast<std::uint32_t>(now);
  }

  // The low bits of each, which are enough for a guess.
  Steps3 exact_{};
  Steps3 speed_{};
  std::uint32_t tick_ = 0;
};

/// Chooses each new segment of one position or rotation, so that it lasts as long as it can.
class SegmentFitter {
 public:
  /// A segment through `exact`, at a rate that the game has declared.
  LinearSegment begin(MotionSample& sample, const Fine3& exact, const Fine3& rate, Tick now,
                      const SegmentLimits& limits);
  /// The segment to replace one that the actor has strayed from.
  LinearSegment fit(MotionSample& sample, const LinearSegment& segment, const Fine3& exact, Tick now,
                    const SegmentLimits& limits);
  /// Whether the last segment follows a trend.
  [[nodiscard]] bool curving() const { return smooth_fits_ > kSmoothFitsBeforeTrend; }

 private:
  /// Noise looks smooth now and then, but seldom twice running.
  static constexpr std::uint8_t kSmoothFitsBeforeTrend = 1;

  struct Guess {
    Vec3 rate{};
    Vec3 bend{};  ///< Where it is not zero, the segment starts on the outside of the curve.
    std::size_t grain = 0;
  };

  static float largest(Vec3 v);
  /// Notes whether it curves so fast that it needs a segment in nearly every tick, and much as it did at the last.
  void watch_curve(const LinearSegment& segment, Vec3 acceleration, Tick now);
  [[nodiscard]] bool is_noise(Vec3 off, Vec3 acceleration, const SegmentLimits& limits) const;
  [[nodiscard]] Guess guess(const LinearSegment& segment, const Fine3& exact, Vec3 speed, Vec3 acceleration, Tick now,
                            const SegmentLimits& limits) const;
  /// A segment with the rate of `segment` and a new start.
  LinearSegment start_at(LinearSegment segment, const Fine3& exact, const Fine3& offset, Tick now,
                         const SegmentLimits& limits);
  LinearSegment place(const Fine3& exact, const Guess& guess, Tick now, const SegmentLimits& limits);

  std::array<std::int16_t, 3> first_error_{};        ///< Of the present segment, when it started.
  std::array<std::int16_t, 3> last_acceleration_{};  ///< At the last fit, in quarters of a step.
  std::uint8_t misses_ = 0;       ///< Rises with each segment that lasts one tick, and falls with others.
  std::uint8_t smooth_fits_ = 0;  ///< In a row, up to two, whose acceleration was much like the one before.
};

}  // namespace tidepool::detail
