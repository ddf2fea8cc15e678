// Writes the messages that a client gets, or would get, as a recording.
#pragma once

#include "common/protocol/control.hpp"
#include "common/recording/keyframe.hpp"

namespace tidepool::detail {

/// Once the sink has failed or the recording has stopped, it writes nothing more.
class RecordingWriter {
 public:
  RecordingWriter(RecordingSink sink, bool whole_world, WallTime started);

  /// Call these two around each poll or tick. `now` counts from the start of the recording.
  void begin_poll(Time now);
  /// `eventful` records the poll even if nothing arrived, since a replay must raise its events at the same point.
  void end_poll(bool eventful);

  void add_state(ByteView packet) { add_record(ReplayRecord::Kind::state, packet); }
  /// Leaves out messages that a replay does not need, and the secret for resuming.
  void add_control(const Control& message);

  /// Keyframes are spaced in time, and so that they take at most about a fifth of the file.
  [[nodiscard]] bool keyframe_due() const;
  /// Call it after `end_poll`.
  void add_keyframe(const KeyframeWriter& keyframe);
  void stop(const Disconnect& why);

  /// Null unless the sink has failed.
  [[nodiscard]] const Error* error() const { return error_ ? &*error_ : nullptr; }

 private:
  void add_record(ReplayRecord::Kind kind, ByteView bytes);
  void add_chunk(ChunkKind kind, ByteView payload);
  void close_play();
  void flush();

  RecordingSink sink_;
  std::optional<Error> error_;
  ControlCodec codec_;
  Bytes ready_;  ///< Whole chunks, for the sink.
  Bytes play_;   ///< The payload of the `play` chunk that is open.
  Time now_{-1};
  Time last_record_{};
  Time flushed_{};
  bool poll_kept_ = false;
  Time last_keyframe_{};
  std::size_t keyframe_bytes_ = 0;
  std::size_t played_bytes_ = 0;  ///< Since the last keyframe.
};

}  // namespace tidepool::detail
