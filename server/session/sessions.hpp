// The server's connections: from the handshake to a player, and back to nothing.
#pragma once

#include <deque>
#include <unordered_map>

#include "common/base/rate_limited_log.hpp"
#include "common/protocol/control.hpp"
#include "common/protocol/control_log.hpp"
#include "server/replication/replicator.hpp"
#include "server/session/event_gate.hpp"
#include "server/session/input_receiver.hpp"
#include "server/session/quota.hpp"
#include "server/session/round_trip_meter.hpp"
#include "server/session/token_validator.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

/// Room for clients that are still saying hello, and for telling others that the server is full.
inline constexpr std::size_t kSparePeers = 32;

class Sessions : private TransportListener {
 public:
  Sessions(Transport& transport, WorldState& world, Replicator& replicator, Rules& rules,
           const ServerSettings& settings, ServerOptions options);

  /// Once the levels are installed.
  void encode_levels();
  /// Takes in joins, leaves, acks, inputs and events for the tick that is being made.
  void receive(Time now);
  /// The same, while a tick's time passes and the world stands still.
  void wait(Time now) {
    ++waited_;
    receive(now);
  }
  /// Before the tick's state goes out: tells clients of rebuilt pools, and holds state back from those that have left.
  void announce();
  /// Before the tick's state goes out: tells them how far their inputs have got.
  void report_inputs();
  /// After the tick's state has gone out: tells them if a match has ended with it.
  void announce_match();
  /// After the tick's events have gone out: tells the clients of players that have left why.
  void say_goodbyes();
  /// When the tick's packets were put on the wire.
  void note_sent(Time when) { sent_at_[static_cast<std::size_t>(world_.tick()) % sent_at_.size()] = when; }
  /// Removes every player, and admits no more. `say_goodbyes` tells them.
  void shut_down(const std::string& reason);
  void linger(Time now);

  void set_name(std::string name) { options_.name = std::move(name); }
  void set_draining(bool draining) { draining_ = draining; }
  [[nodiscard]] bool draining() const { return draining_; }

  [[nodiscard]] ServerStats stats() const;
  [[nodiscard]] std::vector<ConnectionStats> connections() const;

 private:
  struct Resumable {
    Bytes secret{};
    ControlLog log{};
    std::uint32_t attempt = 0;  ///< The newest that has succeeded.
  };

  /// It keeps its address in memory when it moves to another connection.
  struct Session : PacketSink {
    Session(Sessions& sessions, PeerId id) : owner(sessions), peer(id) {}
    void send_state(ByteView packet) override;
    void send_events(Tick tick, ByteView records) override;

    Sessions& owner;
    PeerId peer;
    std::string address = owner.transport_.address(peer);  ///< The transport forgets it when the connection ends.
    RoundTripMeter round_trip{};
    std::uint64_t bytes_sent = 0, bytes_received = 0, state_packets = 0;
    Tick opened = owner.world_.tick();
    Quota quota{owner.world_.catalog().manifest()};
    bool has_disagreed = false;        ///< With a checksum.
    PlayerId player{};                 ///< Null until it is admitted.
    ClientReplicator* feed = nullptr;  ///< Likewise.
    std::vector<InputMark> inputs{};
    std::optional<EventGate> gate{};
    std::uint32_t manifest_number = 0;   ///< The newest that it has said it has.
    const LevelConfig* level = nullptr;  ///< The last that it was told of.
    bool loading = false;
    bool has_entered = false;             ///< In any match.
    std::optional<Disconnect> goodbye{};  ///< The client has left, and its last events wait for their rates.
    std::optional<Resumable> resumable{};
    std::string identity{};  ///< As in `AuthenticatedClient`.
  };

  /// A session that the server ended, for a client whose link was down then and that comes back to resume.
  struct Departed {
    PlayerId player{};
    Resumable resumable{};
    Disconnect why{};
    Tick until = 0;
  };

  struct Deadline {
    Tick deadline = 0;
    PeerId peer = 0;
  };

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, ByteView bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  void on_control(Session& session, ByteView bytes);
  void on_hello(Session& session, Hello hello);
  void retry_early_hellos();
  void on_goodbye(Session& session, Disconnect said);
  void release_events();
  void measure_round_trip(Session& session, const Ack& ack);
  /// Null unless the visitor is a player already, and one that is staying.
  [[nodiscard]] Entity* find_returning(const AuthenticatedClient& visitor) const;
  /// A new player, or the visitor's own, whose client is then sent away.
  Result<Entity*> seat(const AuthenticatedClient& visitor, Bytes payload);
  [[nodiscard]] bool on_packet(Session& session, ByteView bytes);
  void on_ready(Session& session, const Control& message);
  void tell_match(Session& session, Tick after);
  /// State waits for a client's answers, since it may name pools that only a new manifest has, or be of a new level.
  void pace(Session& session) const;
  void on_events(Session& session, const Events& events);
  void send(PeerId peer, ByteView message);
  /// The same, for a message that must outlast the connection.
  void tell(Session& session, ByteView message);
  [[nodiscard]] std::size_t max_packet(PeerId peer) const;

  // In guard.cpp.
  [[nodiscard]] double seconds() const;
  /// The world's tick and those spent waiting, for limits that must hold before the game has begun.
  [[nodiscard]] Tick clock() const { return world_.tick() + waited_; }
  void make_room();
  /// False if the message is not to be read, and then the session may be gone.
  [[nodiscard]] bool within_quota(Session& session, Channel channel);
  /// False if it is malformed.
  [[nodiscard]] bool on_mismatch(Session& session, ByteView bytes);

  // In resume.cpp.
  [[nodiscard]] double resume_grace() const { return settings_.resume_grace.value_or(settings_.timeout); }
  /// Gives the secret, which is empty if the server lets nobody resume.
  Bytes allow_resume(Session& session);
  /// False unless the session is kept for its client's return.
  bool await_resume(const Session& session, CloseReason reason);
  void on_resume(Session& newcomer, const Resume& resume);
  void give_up_absentees();
  void remember_departed(Session& session, const Disconnect& why);
  void answer_departed(Session& newcomer, const Resume& resume);

  /// Ends the session and, unless it is `replaced`, its player. It must not be used afterwards.
  void drop(Session& session, const Disconnect& why, bool say_why);

  Transport& transport_;
  WorldState& world_;
  Replicator& replicator_;
  Rules& rules_;
  ServerSettings settings_;
  ServerOptions options_;
  std::unordered_map<PeerId, Session> sessions_;
  std::unordered_map<PlayerId, PeerId> peers_;
  Ring<Deadline> newcomers_;
  std::multimap<Tick, PeerId> absentees_;  ///< Those whose connection has failed, by when they must resume.
  std::deque<Departed> departed_;
  std::vector<std::pair<PeerId, Hello>> early_hellos_;  ///< See `TokenValidator::is_early`.
  TokenValidator tokens_{options_};
  RateLimitedLog player_log_{options_.log, 1, 100 + 4.0 * settings_.max_players};
  RateLimitedLog stranger_log_{options_.log, 0.1, 100};
  Time now_{};
  Tick waited_ = 0;
  std::array<Time, 512> sent_at_{};  ///< By tick.
  InputReceiver input_receiver_{world_};
  bool reporting_ = false;         ///< A client has asked for reports on its inputs.
  std::vector<PeerId> held_back_;  ///< Those whose events wait for their rates.
  ControlCodec codec_;
  std::uint32_t announced_manifest_;
  std::uint32_t announced_match_ = 1;
  std::unordered_map<const LevelConfig*, Bytes> level_messages_;
  std::optional<Disconnect> shut_;
  bool draining_ = false;
  ServerStats stats_;
};

}  // namespace tidepool::detail
