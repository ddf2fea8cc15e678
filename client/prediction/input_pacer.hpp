// Turns what the player does in each frame into one input for each of the server's ticks.
#pragma once

#include "common/schema/catalog.hpp"

namespace tidepool::detail {

/// An axis, which is a float from -1 to 1, is averaged over the tick, so the pawn goes exactly as far as the stick was
/// held. A bool that turns true ends the tick early, or else is kept for the next. Other members keep their last value.
class InputPacer {
 public:
  InputPacer(const Archetype& shape, int tick_rate);

  /// Starts a frame with the player's current input. Then call `next` until it returns false.
  void begin_frame(const std::vector<Word>& words, Time now);
  /// True if an input is due, which is then `words`.
  bool next();
  /// Once `next` has returned false, this is the input that would be sent if the tick ended now.
  [[nodiscard]] const std::vector<Word>& words() const { return words_; }
  /// How much of the next input's tick has gone by. Below zero, the last one was sent early by so much.
  [[nodiscard]] double phase() const { return phase_; }
  /// The whole ticks in this frame.
  [[nodiscard]] std::uint32_t burst() const { return burst_; }

  /// The server buffers this many more ticks of input than it needs. Sending a little slower drains them.
  void set_spare(std::uint32_t spare) { spare_ = spare; }

 private:
  struct Axis {
    const Column* column = nullptr;
    double sum = 0;  ///< Over the part of the tick that has gone by.
  };

  void spend(double ticks);
  void compose(double ticks);

  const Archetype& shape_;
  double tick_rate_;
  std::vector<Axis> axes_;
  std::vector<Word> current_, pressed_, words_;
  std::optional<Time> last_;
  std::optional<double> longest_frame_;  ///< Among recent frames, in seconds.
  double phase_ = 0;
  double unspent_ = 0;
  std::uint32_t spare_ = 0;
  std::uint32_t burst_ = 0;
  bool press_waits_ = false;
};

}  // namespace tidepool::detail
