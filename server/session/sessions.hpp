// The server's side of all connections, as the tick sees it.
#pragma once

#include "server/session/abuse_limiter.hpp"
#include "server/session/admission.hpp"
#include "server/session/session_resumer.hpp"

namespace tidepool::detail {

/// Reads what clients send. Acks go to replication, inputs and events to the world, and each other message to the class
/// that handles it: `Admission`, `MatchAnnouncer`, `SessionResumer` or `SessionCloser`.
class Sessions : private TransportListener {
 public:
  Sessions(Transport& transport, WorldState& world, Replicator& replicator, Rules& rules, ServerOptions options);

  /// Call it once, after the levels are installed.
  void encode_levels() { announcer_.encode_levels(); }
  /// Takes in joins, leaves, acks, inputs and events for the coming tick.
  void receive(Time now);
  /// The same, for a tick's worth of time in which the world does not run.
  void wait(Time now) {
    table_.count_waited_tick();
    receive(now);
  }
  /// Before the tick's state is sent: sends a changed manifest, and pauses replication to players that have left.
  void announce();
  /// Before the tick's state is sent: tells clients which of their inputs have been applied.
  void report_inputs();
  /// After the tick's state is sent: tells clients if a match has ended with it.
  void announce_match() { announcer_.announce_match(); }
  /// After the tick's events are sent: disconnects the clients of players that have left, and tells them why.
  void say_goodbyes() { closer_.kick_departed(); }
  /// Records when this tick's packets were sent, to measure round trips.
  void note_sent(Time when) { sent_at_[static_cast<std::size_t>(world_.tick()) % sent_at_.size()] = when; }
  /// Removes every player, and admits no more. `say_goodbyes` tells them.
  void shut_down(const std::string& reason);
  /// After `shut_down`: polls the transport, so that goodbyes are delivered and late clients are refused.
  void linger(Time now);

  void set_name(std::string name) { options_.name = std::move(name); }
  void set_draining(bool draining) { admission_.set_draining(draining); }
  [[nodiscard]] bool draining() const { return admission_.draining(); }

  [[nodiscard]] ServerStats stats() const;
  [[nodiscard]] std::vector<ConnectionStats> connections() const;

 private:
  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, ByteView bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  void on_control(Session& session, ByteView bytes);
  void dispatch(Session& session, Control& message);
  void on_events(Session& session, const Events& events);
  void release_events();
  /// Returns false if the packet is malformed.
  [[nodiscard]] bool on_packet(Session& session, ByteView bytes);
  void measure_round_trip(Session& session, const Ack& ack);

  Transport& transport_;
  WorldState& world_;
  Replicator& replicator_;
  Rules& rules_;
  ServerOptions options_;
  SessionTable table_{transport_, world_, replicator_, options_};
  SessionCloser closer_{table_, world_};
  SessionResumer resumer_{table_, closer_, world_.settings()};
  AbuseLimiter limiter_{table_, closer_, world_};
  MatchAnnouncer announcer_{table_, world_};
  Admission admission_{table_, closer_, announcer_, world_, rules_, options_};
  Time now_{};
  std::array<Time, 512> sent_at_{};  ///< By tick.
  InputReceiver input_receiver_{world_};
  bool reporting_ = false;           ///< A client has asked for reports on its inputs.
  std::vector<PlayerId> held_back_;  ///< Players whose reliable events are waiting.
};

}  // namespace tidepool::detail
