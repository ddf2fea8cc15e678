// Feeds a client session from a recording.
#pragma once

#include "client/replay/playback.hpp"
#include "client/session/client_session.hpp"

namespace tidepool::detail {

/// Gives the session each recorded message when playback reaches its time, and carries out seeks. It takes the
/// place of a `LiveSource`. A recorded poll is all the records that have the same time, which are applied together.
class ReplaySource final : public SessionSource {
 public:
  ReplaySource(ClientSession& session, RecordingReader recording)
      : session_(session), playback_(std::move(recording)) {}

  void poll(Time now) override;
  /// A recording holds no pings, so this is how long its client took to be welcomed.
  [[nodiscard]] Time round_trip() const override { return welcomed_; }
  /// The public controls of the playback, such as seeking.
  [[nodiscard]] Replay* replay() override { return &playback_.front(); }

 private:
  void play_on(Time elapsed);
  [[nodiscard]] bool has_recorded_poll(Time through);
  /// With `seeking`, playback is fast-forwarding to the target of a seek, and the game gets no events.
  void take_recorded_poll(bool seeking);
  void take_record(const ReplayRecord& record, bool seeking);
  /// The first poll of a seek removes every actor, and changes to the target's manifest and match.
  void begin_seek();
  /// The second rebuilds the mirror from a keyframe, and reports all that is in it.
  void finish_seek();

  ClientSession& session_;
  Playback playback_;
  Time now_{};  ///< From the start of the recording.
  Time welcomed_{};
};

}  // namespace tidepool::detail
