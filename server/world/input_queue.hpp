// One player's inputs of one kind, from their arrival to their tick.
#pragma once

#include "common/base/ring.hpp"
#include "common/wire/input_batch.hpp"

namespace tidepool::detail {

/// It gives one input a tick at most. A late one makes all later ones wait a tick more, so the queue grows to what the
/// link's jitter needs; `spare` lets the client shrink it again.
class InputQueue {
 public:
  /// The most that inputs wait, and the silence after which a pawn goes on without them.
  static constexpr double kMostSeconds = 0.25;

  InputQueue(std::size_t words, Tick most_waiting, Tick window);

  /// False if the oldest had to make room.
  bool push(const NumberedInput& input);
  /// Once in each tick.
  void take(Tick now);
  /// As if the player had never sent one.
  void clear();

  /// The last that was taken, and when. The tick is zero if none has been.
  [[nodiscard]] const NumberedInput& current() const { return current_; }
  [[nodiscard]] Tick current_tick() const { return current_tick_; }
  /// Whether the player has been silent for too long to wait for.
  [[nodiscard]] bool idle(Tick now) const { return current_tick_ == 0 || now - current_tick_ > most_waiting_; }
  /// The ticks that every recent input has waited for nothing.
  [[nodiscard]] std::size_t spare() const { return std::min(least_[0], least_[1]); }

 private:
  Ring<NumberedInput> waiting_;
  NumberedInput current_;
  Tick current_tick_ = 0;
  Tick most_waiting_;
  Tick window_;
  std::array<std::size_t, 2> least_{};  ///< Left waiting, in this window and in the one before.
};

}  // namespace tidepool::detail
