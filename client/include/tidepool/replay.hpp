// The controls of a client that plays a recording: `client.replay()`.
#pragma once

#include "tidepool/recording.hpp"

namespace tidepool {

namespace detail {
class Playback;
}  // namespace detail

/// It lasts as long as its client, and belongs to the same thread. Each control takes effect in the next poll.
///
/// One poll plays at most a quarter of a second of the recording, so that no short-lived actor is missed: a speed of 30
/// takes 120 polls a second. Nothing is played while the client is `loading`.
class Replay {
 public:
  static constexpr double kMinSpeed = 0.01, kMaxSpeed = 1000;

  explicit Replay(detail::Playback& playback) : playback_(playback) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  [[nodiscard]] const RecordingInfo& info() const;
  /// From zero to `info().length`. While it is `seeking`, the time that was sought.
  [[nodiscard]] Time position() const;

  /// Goes to a time from the start, which is clamped to the recording. That takes two polls: one removes everything,
  /// with `Cause::sought`, and reports any other manifest or match; the next reports `EventKind::sought` and all that
  /// is there. From then on the events are those of playing through. Does nothing once the client is disconnected.
  void seek(Time position);
  [[nodiscard]] bool seeking() const;

  void set_paused(bool paused);
  [[nodiscard]] bool paused() const;
  /// Seconds of the recording for each that `poll` is given. Fails with `invalid_argument` outside 0.01 to 1000.
  Result<void> set_speed(double speed);
  [[nodiscard]] double speed() const;
  /// Pauses, and has the next poll play exactly one recorded poll, or one tick of a server's recording in which
  /// anything was sent. Stepping gives a client's events in the very order that it had them, as fast as you poll.
  void step();

  /// At the end the client is disconnected, for the reason that the recorded session had. With this it stays joined
  /// and paused instead, and can seek back.
  void set_holds_at_end(bool holds);
  [[nodiscard]] bool at_end() const;

 private:
  detail::Playback& playback_;
};

}  // namespace tidepool
