// The server's connections: from the handshake to a player, and back to nothing.
#pragma once

#include <unordered_map>

#include "common/wire/control.hpp"
#include "server/replication/replicator.hpp"
#include "server/session/event_gate.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {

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
  /// After the tick's state has gone out: tells them if a match has ended with it.
  void announce_match();
  void shut_down(const std::string& reason);
  void linger(Time now);

  [[nodiscard]] ServerStats stats() const;

 private:
  struct Session : PacketSink {
    Session(Sessions& sessions, PeerId id) : owner(sessions), peer(id) {}
    void send_state(ByteView packet) override;
    void send_events(Tick tick, ByteView records) override;

    Sessions& owner;
    PeerId peer;
    PlayerId player{};     ///< Null until it is admitted.
    Feed* feed = nullptr;  ///< Likewise.
    /// The number of the newest input of each kind, so that a late or repeated packet is not taken for a new one.
    std::vector<std::optional<std::uint16_t>> input_numbers{};
    std::optional<EventGate> gate{};
    std::uint32_t manifest_number = 0;   ///< The newest that it has said it has.
    const LevelConfig* level = nullptr;  ///< The last that it was told of.
    bool loading = false;
  };

  struct Newcomer {
    Tick deadline = 0;
    PeerId peer = 0;
  };

  void on_open(PeerId peer) override;
  void on_message(PeerId peer, Channel channel, ByteView bytes) override;
  void on_close(PeerId peer, CloseReason reason) override;

  void on_control(Session& session, ByteView bytes);
  void on_hello(Session& session, Hello hello);
  [[nodiscard]] bool on_packet(Session& session, ByteView bytes);
  void on_ready(Session& session, const Control& message);
  void tell_match(Session& session, Tick after);
  /// State waits for a client's answers, since it may name pools that only a new manifest has, or be of a new level.
  void pace(Session& session) const;
  void on_events(Session& session, const Events& events);
  void send(PeerId peer, ByteView message);
  /// Ends the session and its player. It must not be used afterwards.
  void drop(Session& session, const Disconnect& why, bool tell);

  Transport& transport_;
  WorldState& world_;
  Replicator& replicator_;
  Rules& rules_;
  ServerSettings settings_;
  ServerOptions options_;
  std::unordered_map<PeerId, Session> sessions_;
  std::unordered_map<PlayerId, PeerId> peers_;
  Ring<Newcomer> newcomers_;
  std::vector<PeerId> held_back_;  ///< Those whose events wait for their rates.
  ControlCodec codec_;
  std::uint32_t announced_manifest_;
  std::uint32_t announced_match_ = 1;
  std::unordered_map<const LevelConfig*, Bytes> level_messages_;
  std::optional<Disconnect> shut_;
  ServerStats stats_;
};

}  // namespace tidepool::detail
