// A replay's position, speed, pause and pending seek: the state behind `Replay`.
#pragma once

#include "client/replay/replay_reader.hpp"
#include "tidepool/replay.hpp"

namespace tidepool::detail {

class Playback {
 public:
  explicit Playback(RecordingReader reader) : reader_(std::move(reader)) {}

  [[nodiscard]] Replay& front() { return front_; }
  [[nodiscard]] ReplayReader& reader() { return reader_; }
  [[nodiscard]] Time position() const { return position_; }

  /// Call it once in each poll. Returns the time since the previous poll.
  Time lap(Time now);
  /// The position that this poll should play to. While `opening`, it is the next recorded poll, even if paused.
  Time goal(Time elapsed, bool opening);
  void reach(Time position);
  /// Marks the present position as the earliest that a seek may go to.
  void note_join() { joined_at_ = position_; }
  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] bool holds_at_end() const { return holds_at_end_; }

  /// A seek takes two polls. `begin_seek` moves the position, or returns false if no seek was requested.
  bool begin_seek();
  [[nodiscard]] bool mid_seek() const { return mid_seek_; }
  void end_seek() { mid_seek_ = false; }

 private:
  friend Replay;

  Replay front_{*this};
  ReplayReader reader_;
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
