// The client's end of a session: the handshake, acks, inputs and events, and the end.
#pragma once

#include "client/local/extensions.hpp"
#include "client/mirror/mirror.hpp"
#include "client/session/dispatcher.hpp"
#include "common/base/token_bucket.hpp"
#include "common/wire/control.hpp"
#include "tidepool/client.hpp"

namespace tidepool::detail {

class Connection : private TransportListener {
 public:
  Connection(Schema schema, std::unique_ptr<Transport> transport, ClientOptions options)
      : schema_(std::move(schema)), options_(std::move(options)), transport_(std::move(transport)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  void poll(Time now);
  /// Only the first reason counts. With `tell`, the server is told it.
  void end(Disconnect why, bool tell);
  Result<void> send_input(PoolId kind, const MemberValues& values);
  Result<void> send_event(PoolId kind, const MemberValues& values);

  void finish_loading();

  [[nodiscard]] const Match& match() const { return match_; }
  [[nodiscard]] bool loading() const { return loading_ && !ended_; }
  [[nodiscard]] bool closing() const { return transport_->closing(); }
  [[nodiscard]] ConnectionState state() const { return state_; }
  [[nodiscard]] const Disconnect* reason() const {
    return state_ == ConnectionState::disconnected ? &*ended_ : nullptr;
  }
  /// Null until the server has welcomed the client.
  [[nodiscard]] Mirror* mirror() const { return mirror_.get(); }
  [[nodiscard]] PlayerId player() const { return player_; }
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] Dispatcher& dispatcher() { return dispatcher_; }
  [[nodiscard]] Extensions& extensions() { return extensions_; }
  [[nodiscard]] ClientStats stats() const;

 private:
  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, ByteView bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  void on_control(ByteView bytes);
  void on_welcome(Welcome welcome);
  void finish_joining();
  void on_manifest(Manifest manifest);
  void on_match(const MatchStart& start);
  void on_events(const Events& events);
  void on_state(ByteView packet);
  void send_packet(const std::optional<InputRecord>& input);

  Schema schema_;
  ClientOptions options_;
  std::unique_ptr<Transport> transport_;
  PeerId server_ = 0;
  ConnectionState state_ = ConnectionState::connecting;
  std::optional<Time> first_poll_;
  std::optional<Disconnect> ended_;
  PlayerId player_;
  Match match_;
  std::optional<LevelNews> next_level_;
  bool loading_ = false;
  std::unique_ptr<Mirror> mirror_;
  std::vector<Event> events_;
  Dispatcher dispatcher_;
  ClientStats stats_;
  std::vector<std::uint16_t> input_numbers_;
  std::vector<TokenBucket> event_rates_;
  std::uint16_t event_number_ = 0;
  ControlCodec codec_;
  std::vector<Word> words_;
  BitWriter bits_;
  Time last_poll_{};
  bool ack_due_ = false;
  bool sent_input_ = false;  ///< Since the last poll.
  bool polling_ = false;
  Extensions extensions_{*this};
};

}  // namespace tidepool::detail
