// Decides when a line has strayed, and what the next one should be. Only bytes depend on how well it guesses: any line
// that starts within a step of the truth is right.
#pragma once

#include "common/codec/motion.hpp"

namespace tidepool::detail {

/// In fine units.
struct SegmentLimits {
  std::int64_t tolerance = 0;  ///< On each axis.
  std::int64_t jump = 0;       ///< A change of speed above this is taken for a jump, which will not go on.
  int wrap_bits = 64;          ///< Values repeat every 2 to the power of this.
};

/// How the truth last moved. Each tick of a moving actor touches this and its line, and most touch nothing more.
class MotionSample {
 public:
  /// Call it in each tick in which the truth changes or the line moves. If it gives false it has noted nothing, and
  /// `SegmentFitter` must give the next line. The axes from `kAxes` on must be zero, in the line and the truth.
  template <std::size_t kAxes = 3>
  [[gnu::always_inline]] bool keeps_to(const LinearSegment& line, const Fine3& truth, Tick now,
                                       const SegmentLimits& limits) {
    Steps3 speed{};
    bool strayed = false;
    std::int32_t any_speed = 0;
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      const std::int64_t error = wrap_signed(truth[axis] - line.at(axis, now), limits.wrap_bits);
      strayed |=
          static_cast<std::uint64_t>(error + limits.tolerance) > static_cast<std::uint64_t>(2 * limits.tolerance);
      any_speed |= speed[axis] = speed_to(truth, axis, limits);
    }
    // A line must not creep on after the actor has stopped, however slowly, or traffic would never stop.
    if (strayed || (any_speed == 0 && line.moving())) return false;
    note(truth, speed, now);
    return true;
  }

 private:
  friend class SegmentFitter;
  using Steps3 = std::array<std::int32_t, 3>;

  [[nodiscard]] std::int32_t speed_to(const Fine3& truth, std::size_t axis, const SegmentLimits& limits) const {
    return static_cast<std::int32_t>(wrap_signed(truth[axis] - truth_[axis], limits.wrap_bits));
  }
  void note(const Fine3& truth, const Steps3& speed, Tick now) {
    const auto low = [&](std::size_t axis) { return static_cast<std::int32_t>(truth[axis]); };
    truth_ = {low(0), low(1), low(2)};
    speed_ = {speed[0], speed[1], speed[2]};
    tick_ = static_cast<std::uint32_t>(now);
  }

  // The low bits of each, which are enough for a guess.
  Steps3 truth_{};
  Steps3 speed_{};
  std::uint32_t tick_ = 0;
};

class SegmentFitter {
 public:
  /// A line through `truth` at a rate that the game has declared.
  LinearSegment begin(MotionSample& gait, const Fine3& truth, const Fine3& rate, Tick now, const SegmentLimits& limits);
  /// The line to follow one that the truth has not kept to.
  LinearSegment fit(MotionSample& gait, const LinearSegment& line, const Fine3& truth, Tick now,
                    const SegmentLimits& limits);

 private:
  /// The three axes, and a zero.
  using Float4 [[gnu::vector_size(16)]] = float;
  struct Guess {
    Float4 rate{};
    Float4 bend{};  ///< Where it is not zero, the line starts on the outside of the curve.
    std::size_t grain = 0;
  };

  static float largest(Float4 v);
  [[nodiscard]] bool is_noise(Float4 off, Float4 push, const SegmentLimits& limits) const;
  [[nodiscard]] Guess guess(const LinearSegment& line, const Fine3& truth, Float4 speed, Float4 push, Tick now,
                            const SegmentLimits& limits) const;
  /// With the rate of `line`.
  LinearSegment start_at(LinearSegment line, const Fine3& truth, const Fine3& offset, Tick now,
                         const SegmentLimits& limits);
  LinearSegment place(const Fine3& truth, const Guess& guess, Tick now, const SegmentLimits& limits);

  std::array<std::int16_t, 3> first_error_{};  ///< Of the present line, when it started.
  std::uint8_t misses_ = 0;                    ///< Rises with each line that lasts one tick, and falls with others.
};

}  // namespace tidepool::detail
