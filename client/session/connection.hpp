// The client's end of a session: the handshake, acks, inputs and events, and the end.
#pragma once

#include "client/prediction/prediction_driver.hpp"
#include "client/replay/playback.hpp"
#include "client/session/dispatcher.hpp"
#include "client/session/init_follower.hpp"
#include "client/session/link.hpp"
#include "client/session/round_trip.hpp"
#include "common/base/token_bucket.hpp"
#include "common/recording/writer.hpp"

namespace tidepool::detail {

class Connection : private Link::Listener {
 public:
  Connection(Schema schema, std::unique_ptr<Transport> transport, ClientOptions options);
  Connection(Schema schema, RecordingReader recording, ClientOptions options);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  void poll(Time now);
  /// Only the first reason counts. With `tell`, the server is told it.
  void end(Disconnect why, bool tell);
  Result<void> give_input(PoolId kind, const MemberValues& values, bool paced);
  Result<void> send_event(PoolId kind, const MemberValues& values);

  void finish_loading();

  [[nodiscard]] const Match& match() const { return match_; }
  [[nodiscard]] bool loading() const { return loading_ && !ended_; }
  [[nodiscard]] ConnectionState state() const { return state_; }
  [[nodiscard]] const Disconnect* reason() const {
    return state_ == ConnectionState::disconnected ? &*ended_ : nullptr;
  }
  /// Each is null until the server has welcomed the client.
  [[nodiscard]] Mirror* mirror() const { return mirror_.get(); }
  [[nodiscard]] PredictionDriver* prediction_driver() const { return prediction_driver_.get(); }
  [[nodiscard]] Link& link() { return link_; }
  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] Dispatcher& dispatcher() { return dispatcher_; }
  [[nodiscard]] InitFollower& init_follower() { return init_follower_; }
  [[nodiscard]] Time round_trip() const { return round_trip_.value(); }
  [[nodiscard]] ClientStats stats() const;
  [[nodiscard]] Replay* replay() const { return playback_ ? &playback_->front() : nullptr; }
  [[nodiscard]] const Error* recording_error() const { return recorder_ ? recorder_->error() : nullptr; }

 private:
  void on_open() override;
  void on_control(Control& message) override;
  void on_state(ByteView packet) override;
  void on_failure(Disconnect why, bool tell) override { end(std::move(why), tell); }

  void on_welcome(Welcome welcome);
  void finish_joining();
  void on_manifest(Manifest manifest);
  void on_match(const MatchStart& start);
  void enter_match(std::uint32_t number);
  void on_events(const Events& events);
  [[nodiscard]] bool take_loose_records();
  [[nodiscard]] bool may_send() const {
    return state_ != ConnectionState::connecting && !ended_ && !loading_ && !playback_;
  }
  void send_packet(const std::optional<InputRecord>& input);
  void report_mismatches();
  void follow_link();
  void present();
  void poll_link(Time now);
  void record_poll();

  // In client/replay/replaying.cpp. While it is `winding` to a time that was sought, the user hears nothing.
  void poll_recording(Time now);
  void play_on(Time elapsed);
  [[nodiscard]] bool has_recorded_poll(Time through);
  void take_recorded_poll(bool winding);
  void take_cue(const ReplayRecord& cue, bool winding);
  void leave_for_seek();
  void arrive_from_seek();

  Schema schema_;
  ClientOptions options_;
  Link link_;
  ConnectionState state_ = ConnectionState::connecting;
  std::optional<Time> first_poll_;
  std::optional<Disconnect> ended_;
  PlayerId player_;
  Match match_;
  std::optional<LevelMessage> next_level_;
  bool loading_ = false;
  std::unique_ptr<Mirror> mirror_;
  std::unique_ptr<PredictionDriver> prediction_driver_;
  std::unique_ptr<RecordingWriter> recorder_;
  std::unique_ptr<Playback> playback_;
  Sequence first_sequence_ = 0;
  std::vector<Event> events_;
  Dispatcher dispatcher_;
  ClientStats stats_;
  RoundTrip round_trip_;
  std::vector<TokenBucket> event_rates_;
  std::uint16_t event_number_ = 0;
  std::vector<Word> words_;
  BitWriter bits_;
  Time now_{};
  Time said_hello_{};
  Time newest_arrived_{};  ///< When the newest state packet reached this machine.
  bool ack_due_ = false;
  bool sent_input_ = false;  ///< Since the last poll.
  bool polling_ = false;
  InitFollower init_follower_{*this};
};

}  // namespace tidepool::detail
