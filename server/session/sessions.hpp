// The server's connections: from the handshake to a player, and back to nothing.
#pragma once

#include <unordered_map>

#include "common/wire/control.hpp"
#include "common/wire/control_log.hpp"
#include "server/replication/replicator.hpp"
#include "server/session/doorkeeper.hpp"
#include "server/session/event_gate.hpp"
#include "server/session/input_desk.hpp"
#include "server/session/quota.hpp"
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
  /// Tells clients what the rules did to them in this tick: kicks, and rebuilt pools.
  void announce();
  /// Before the tick's state goes out: tells them how far their inputs have got.
  void report_inputs();
  /// After the tick's state has gone out: tells them if a match has ended with it.
  void announce_match();
  void shut_down(const std::string& reason);
  void linger(Time now);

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
    std::uint64_t bytes_sent = 0, bytes_received = 0, state_packets = 0;
    Tick opened = owner.world_.tick();
    Quota quota{owner.world_.catalog().manifest()};
    bool has_disagreed = false;  ///< With a checksum.
    PlayerId player{};           ///< Null until it is admitted.
    Feed* feed = nullptr;        ///< Likewise.
    std::vector<InputMark> inputs{};
    std::optional<EventGate> gate{};
    std::uint32_t manifest_number = 0;   ///< The newest that it has said it has.
    const LevelConfig* level = nullptr;  ///< The last that it was told of.
    bool loading = false;
    std::optional<Resumable> resumable{};
    std::string identity{};  ///< As in `Visitor`.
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
  /// Null unless the visitor is a player already, and one that is staying.
  [[nodiscard]] Life* find_returning(const Visitor& visitor) const;
  /// A new player, or the visitor's own, whose client is then sent away.
  Result<Life*> seat(const Visitor& visitor, Bytes payload);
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
  Doorkeeper doorkeeper_{options_};
  InputDesk desk_{world_};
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
