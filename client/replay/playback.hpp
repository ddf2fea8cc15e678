// How far a replay has got, and how far the next poll is to take it.
#pragma once

#include "client/replay/replay_reader.hpp"
#include "tidepool/replay.hpp"

namespace tidepool::detail {

class Playback {
 public:
  explicit Playback(RecordingReader reader) : tape_(std::move(reader)) {}

  [[nodiscard]] Replay& front() { return front_; }
  [[nodiscard]] ReplayReader& tape() { return tape_; }
  [[nodiscard]] Time position() const { return position_; }

  /// Once in each poll: the time since the one before.
  Time lap(Time now);
  /// The time through which this poll is to play. `opening` steps, whatever the controls say.
  Time goal(Time elapsed, bool opening);
  void reach(Time position);
  /// A seek goes no further back than this.
  void note_join() { joined_at_ = position_; }
  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] bool holds_at_end() const { return holds_at_end_; }

  /// The two halves of a seek. The first is false if none has been asked for, and else moves the position.
  bool begin_seek();
  [[nodiscard]] bool mid_seek() const { return mid_seek_; }
  void end_seek() { mid_seek_ = false; }

 private:
  friend Replay;

  Replay front_{*this};
  ReplayReader tape_;
  std::optional<Time> polled_;
  Time position_{};
  Time joined_at_{};
  std::optional<Time> sought_;
  double speed_ = 1;
  bool paused_ = false;
  bool steps_ = false;
  bool mid_seek_ = false;
  bool at_end_ = false;
  bool holds_at_end_ = false;
};

}  // namespace tidepool::detail
