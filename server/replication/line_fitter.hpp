// Decides when a line has strayed, and what the next one should be. Only bytes depend on how well it guesses: any line
// that starts within a step of the truth is right.
#pragma once

#include "common/keyed/motion.hpp"

namespace tidepool::detail {

class LineFitter {
 public:
  /// In fine units.
  struct Limits {
    std::int64_t tolerance = 0;  ///< On each axis.
    std::int64_t jump = 0;       ///< A change of speed above this is taken for a jump, which will not go on.
    int wrap_bits = 64;          ///< Values repeat every 2 to the power of this.
  };

  /// A line through `truth` at a rate that the game has declared.
  Line begin(const Fine3& truth, const Fine3& rate, Tick now, const Limits& limits);

  /// Call it in each tick in which the truth changes or the line moves. True if `line` must give way to `next`.
  bool follow(const Line& line, const Fine3& truth, Tick now, const Limits& limits, Line& next) {
    Sample sample;
    bool strayed = false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sample.error[axis] = wrap_signed(truth[axis] - line.at(axis, now), limits.wrap_bits);
      sample.speed[axis] = wrap_signed(truth[axis] - truth_[axis], limits.wrap_bits);
      strayed |= std::abs(sample.error[axis]) > limits.tolerance;
    }
    // A line must not creep on after the actor has stopped, however slowly, or traffic would never stop.
    const bool refit = strayed || (line.moving() && sample.speed == Fine3{});
    if (refit) next = fit(line, truth, sample, now, limits);
    truth_ = truth;
    for (std::size_t axis = 0; axis < 3; ++axis) speed_[axis] = static_cast<float>(sample.speed[axis]);
    tick_ = static_cast<std::uint16_t>(now);
    return refit;
  }

  /// As last given.
  [[nodiscard]] const Fine3& truth() const { return truth_; }

 private:
  struct Sample {
    Fine3 error;
    Fine3 speed;
  };
  using Float3 = std::array<float, 3>;
  struct Guess {
    Float3 rate{};
    Float3 bend{};  ///< Where it is not zero, the line starts on the outside of the curve.
    std::size_t grain = 0;
  };

  Line fit(const Line& line, const Fine3& truth, const Sample& sample, Tick now, const Limits& limits);
  [[nodiscard]] Guess guess(const Line& line, const Sample& sample, Tick now, const Limits& limits) const;
  Line place(const Fine3& truth, const Guess& guess, Tick now, const Limits& limits);

  Fine3 truth_{};
  Float3 speed_{};
  std::array<std::int16_t, 3> first_error_{};  ///< Of the present line, when it started.
  std::uint16_t tick_ = 0;                     ///< The low bits of the tick of `speed_`.
  std::uint8_t misses_ = 0;                    ///< Rises with each line that lasts one tick, and falls with others.
};

}  // namespace tidepool::detail
