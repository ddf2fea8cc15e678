// A world, its rules and its clients. `run_server` in launcher.hpp wraps one in a program.
#pragma once

#include <memory>

#include "tidepool/game_config.hpp"
#include "tidepool/recording.hpp"
#include "tidepool/rules.hpp"
#include "tidepool/traffic.hpp"
#include "tidepool/transport.hpp"

namespace tidepool {

/// Totals since the start, but for `clients`.
struct ServerStats {
  std::uint32_t clients = 0;
  std::uint64_t bytes_sent = 0;  ///< Everything handed to the transport.
  std::uint64_t state_packets = 0;
  std::uint64_t lost_packets = 0;
  std::uint64_t repairs = 0;  ///< Times that an array was sent again from an acknowledged key.
  std::uint64_t resumes = 0;
  std::uint64_t deferred_frames = 0;      ///< Ticks in which a client's budget left changes for later.
  std::uint64_t rejected_packets = 0;     ///< Dropped by an encrypted transport as junk, changed or repeated.
  std::uint64_t failed_exchanges = 0;     ///< Connections that it closed because no keys were agreed.
  std::uint64_t checksum_mismatches = 0;  ///< Arrays sent whole again because a client disagreed with their checksum.
  std::uint64_t excess_packets = 0;       ///< From clients, and ignored for being over their rate.
  std::uint64_t crowded_out = 0;          ///< Connections that had not said hello, closed to make room for others.
  std::uint64_t bytes_received = 0;       ///< Everything that the transport handed over.
  std::uint64_t refused_joins = 0;        ///< Clients that were turned away, for any reason.
};

/// One player's client. The counts are totals since it connected, and go on through a resume.
struct ConnectionStats {
  PlayerId player{};
  std::string address{};  ///< Empty while the link is down and the client may still resume.
  Time age{};             ///< Since it connected.
  Time silence{};         ///< Since anything came from it.
  /// Of the network, smoothed, without the waits for a tick and for the client's poll. Unset until there is an ack.
  std::optional<Time> round_trip{};
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t state_packets = 0;
  std::uint64_t lost_packets = 0;
  /// Bytes a second: the budget, or what the link has been found to carry. Unset if there is no limit.
  std::optional<double> budget{};
};

/// Where the time of one tick went.
struct TickTimes {
  Time receive{};    ///< Reading and decrypting packets; joins, acks and inputs.
  Time simulate{};   ///< Rules, AI, projectiles and timers.
  Time replicate{};  ///< The commit, interest, and making and encrypting packets.
  Time send{};       ///< Putting them on the wire.
};

struct ServerOptions {
  /// Gets a printable line for each client that joins, leaves or is refused, up to a rate, and for the first rejected
  /// write to each declaration.
  std::function<void(std::string_view line)> log{};
  /// With a key, only a client that has a token made with it can join. It needs an encrypted transport, as UDP is.
  std::optional<ServerKey> key{};
  /// What tokens expire by. Unset is `wall_now`.
  std::function<WallTime()> wall_clock{};
  /// How many used tokens it remembers. Past that it forgets the oldest, and refuses any that is as old as that one.
  std::size_t max_used_tokens = 65'536;
  /// The clock that `Server::tick_times` are read from, such as `steady_now`. Unset leaves them zero.
  std::function<Time()> stopwatch{};
  /// Records the whole world from the first tick, with hidden actors and owner-only fields. See `record_to_file`.
  RecordingSink record{};
  /// What `TokenClaims::server` must be, in a token that has one.
  std::string name{};
  /// Refuses a single-use token that names no server. Servers that share a key need this, or each would admit it once.
  bool require_named_tokens = false;
  /// With a key, admits clients that have no token too. They can still check the key, by `ClientOptions::server_key`.
  bool allow_anonymous = false;
};

/// What a reload changed, by name. All but `warnings` is empty if the game was the same.
struct Reloaded {
  std::vector<std::string> resized_pools{};  ///< Their actors live on.
  std::vector<std::string> rebuilt_pools{};  ///< Their actors were cleared.
  std::vector<std::string> added_pools{};
  std::vector<std::string> spawners{};  ///< Added, changed or removed.
  bool trees = false;                   ///< Every AI starts its tree afresh.
  /// What loading ignored or skipped, and the edits that `GameConfig::pool_sizes` overrules.
  std::vector<std::string> warnings{};
};

/// The transport options that suit a game: its timeout, its players, and the protocol's message sizes.
TransportOptions transport_options(const ServerSettings& settings);

/// The game file with what the rules declare added, checked as `Server::create` checks it.
Result<GameConfig> resolve(GameConfig config, Rules& rules);
/// The same, for rules that declare only a schema.
Result<GameConfig> resolve(GameConfig config, const Schema& schema);

/// Has no thread and no clock, and belongs to the thread of its world. The caller calls `tick` at the game's rate, in
/// real time or not.
class Server {
 public:
  /// Preallocates the pools and calls `on_start`. `rules` must outlive the server. Fails with `bad_declaration` or
  /// `mismatch`, naming the place, if the rules' schema and the game do not make one valid manifest, with
  /// `invalid_argument` for a key with a transport that is not encrypted, and with `limit_reached` for want of memory.
  static Result<Server> create(GameConfig config, Rules& rules, std::unique_ptr<Transport> transport,
                               ServerOptions options = {});

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  /// May be changed between ticks too, and then the changes belong to the next one.
  [[nodiscard]] World& world();
  [[nodiscard]] ServerStats stats() const;
  /// In the order of `World::players`.
  [[nodiscard]] std::vector<ConnectionStats> connections() const;
  /// The world's, the players', and then each pool's in the manifest's order. A change counts once for each client in
  /// view of it. Whole arrays, for joins and moving views, do not count.
  [[nodiscard]] std::vector<PoolTraffic> traffic() const;
  /// Of the last tick.
  [[nodiscard]] const TickTimes& tick_times() const;

  /// Receives, runs the rules, and sends. Not from inside a callback. If a rule or callback throws, the tick goes on
  /// to its end without it, and then throws the first such exception. The server can tick again.
  void tick(Time now);
  /// In place of `tick` and at its rate, to hold the game before its first tick. Clients are admitted or refused, and
  /// nothing else happens: tick as soon as `stats().clients` is not zero. It throws as `tick` does.
  void wait(Time now);

  /// Between ticks: takes the pools, spawners and trees of the game as loaded again, with clients connected. Fails as
  /// `create` does, with `mismatch` if anything else differs or a pool has gone, or with `bad_file` if a table seems to
  /// be cut short, and then changes nothing.
  Result<Reloaded> reload(GameConfig config);
  /// Null unless `ServerOptions::record` has failed, which ends the recording and nothing else.
  [[nodiscard]] const Error* recording_error() const;

  /// While it is draining, new players are refused. Those who are here play on, and can resume or join again.
  void set_draining(bool draining);
  [[nodiscard]] bool draining() const;

  /// Changes `ServerOptions::name`, for a server that learns its name after it has started.
  void set_name(std::string name);

  /// Runs the work that was posted, removes every player, sends its client the last events and the reason, and admits
  /// no more. It throws as `tick` does.
  void shut_down(const std::string& reason);
  /// After `shut_down`: delivers the goodbyes. Call it until it gives false, or for as long as you care to wait.
  bool linger(Time now);

 private:
  struct Layers;
  explicit Server(std::unique_ptr<Layers> layers);

  std::unique_ptr<Layers> layers_;
};

}  // namespace tidepool
