// A world, its rules and its clients. `run_server` in launcher.hpp wraps one in a program.
#pragma once

#include <memory>

#include "tidepool/game_config.hpp"
#include "tidepool/rules.hpp"
#include "tidepool/server_options.hpp"
#include "tidepool/traffic.hpp"
#include "tidepool/transport.hpp"

namespace tidepool {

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

/// Has no clock, starts no thread unless asked, and belongs to the thread of its world. The caller calls `tick` at the
/// game's rate, in real time or not.
class Server {
 public:
  /// Preallocates the pools and calls `on_start`. `rules` must outlive the server. Fails with `bad_declaration` or
  /// `mismatch`, naming the place, if the rules' schema and the game do not make one valid manifest, with
  /// `invalid_argument` for a key with a transport that is not encrypted, and with `limit_reached` for want of memory.
  static Result<Server> create(GameConfig config, Rules& rules, std::unique_ptr<Transport> transport,
                               ServerOptions options = {});

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  /// Waits for the work of every job, but calls no `done`.
  ~Server();

  /// May be changed between ticks too, and then the changes belong to the next one.
  [[nodiscard]] World& world();
  [[nodiscard]] const ServerSettings& settings() const;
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
  /// In place of `tick` and at its rate, to hold the game before its first tick. Clients are admitted or refused, jobs
  /// finish, and nothing else happens: tick as soon as `stats().clients` is not zero. It throws as `tick` does.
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

  /// Runs the work that was posted and `Rules::on_stop`, removes every player, sends its client the last events and the
  /// reason, and admits no more. It throws as `tick` does.
  void shut_down(const std::string& reason);
  /// After `shut_down`: delivers the goodbyes, and finishes jobs. Call it until it gives false, or for as long as you
  /// care to wait. It throws as `tick` does.
  bool linger(Time now);

 private:
  struct Layers;
  explicit Server(std::unique_ptr<Layers> layers);

  std::unique_ptr<Layers> layers_;
};

}  // namespace tidepool
