// A client's session with a game, live or recorded.
#pragma once

#include "client/prediction/prediction_driver.hpp"
#include "client/session/dispatcher.hpp"
#include "client/session/init_state_driver.hpp"
#include "client/session/request_table.hpp"
#include "client/session/session_source.hpp"
#include "common/base/token_bucket.hpp"

namespace tidepool::detail {

/// The state behind `Client`. It applies a server's messages to the mirror, turns them into the game's events, and
/// checks the inputs and events that the game sends. A `SessionSource` supplies the messages.
class ClientSession {
 public:
  /// Makes its source as `Source(*this, origin)`.
  template <class Source, class Origin>
  ClientSession(Schema schema, ClientOptions options, std::in_place_type_t<Source> /*type*/, Origin origin)
      : schema_(std::move(schema)),
        options_(std::move(options)),
        source_(std::make_unique<Source>(*this, std::move(origin))) {}
  ClientSession(const ClientSession&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;
  ~ClientSession();

  void poll(Time now);
  /// Ends the session. Only the first call counts. With `tell`, the reason is sent to the server.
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
  [[nodiscard]] SessionSource& source() const { return *source_; }
  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] std::vector<Event>& events() { return events_; }
  [[nodiscard]] Dispatcher& dispatcher() { return dispatcher_; }
  [[nodiscard]] InitStateDriver& init_driver() { return init_driver_; }
  [[nodiscard]] RequestTable& requests() { return requests_; }
  [[nodiscard]] ClientStats stats() const;

  // For the source.
  [[nodiscard]] ClientOptions& options() { return options_; }
  /// Set as soon as `end` is called, while `state` changes only in the next `present`.
  [[nodiscard]] const std::optional<Disconnect>& ended() const { return ended_; }
  void on_control(Control& message);
  void on_state(ByteView packet);
  void on_manifest(Manifest manifest);
  /// `level` is unset if the match is in the same level as the one before.
  void enter_match(std::uint32_t number, std::optional<LevelMessage> level);
  /// Moves between `joined` and `resuming`, with an event for each change.
  void set_link_lost(bool lost);
  /// Empties the mirror, with no events.
  void restart_mirror() { mirror_->restart(first_sequence_); }
  /// Advances the mirror and prediction to `now`, and queues the events for the game.
  void present(Time now);

 private:
  void on_welcome(Welcome welcome);
  void finish_joining();
  void on_match(const MatchStart& start);
  void on_events(const Events& events);
  [[nodiscard]] bool may_send() const {
    return state_ != ConnectionState::connecting && !ended_ && !loading_ && source_->accepts_input();
  }

  Schema schema_;
  ClientOptions options_;
  ConnectionState state_ = ConnectionState::connecting;
  std::optional<Disconnect> ended_;
  PlayerId player_;
  Match match_;
  std::optional<LevelMessage> next_level_;
  bool loading_ = false;
  std::unique_ptr<Mirror> mirror_;
  std::unique_ptr<PredictionDriver> prediction_driver_;
  Sequence first_sequence_ = 0;
  std::vector<Event> events_;
  Dispatcher dispatcher_;
  ClientStats stats_;
  std::vector<TokenBucket> event_rates_;
  std::uint16_t event_number_ = 0;
  std::vector<Word> words_;
  BitWriter bits_;
  bool polling_ = false;
  InitStateDriver init_driver_{*this};
  RequestTable requests_{*this};
  std::unique_ptr<SessionSource> source_;  ///< Last, because it uses the rest until it is destroyed.
};

}  // namespace tidepool::detail
