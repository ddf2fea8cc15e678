#include "tidepool/server.hpp"

#include <random>

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/base/wording.hpp"
#include "common/net/crypto/encrypted_transport.hpp"
#include "common/schema/binding.hpp"
#include "common/schema/validate.hpp"
#include "server/config/setting_ranges.hpp"
#include "server/game/reload.hpp"
#include "server/game/resolve_levels.hpp"
#include "server/input/step_system.hpp"
#include "server/session/recorder.hpp"
#include "server/session/sessions.hpp"
#include "server/world/init_system.hpp"
#include "server/world/job_queue.hpp"
#include "server/world/level_system.hpp"
#include "server/world/part_system.hpp"
#include "tidepool/modules.hpp"

namespace tidepool {
namespace {

/// Within the range that a game file and `--seed` take.
std::uint64_t draw_seed() {
  std::random_device system;
  return std::uniform_int_distribution<std::uint64_t>(0, std::numeric_limits<std::int64_t>::max())(system);
}

Result<void> check_settings(const ServerSettings& settings) {
  namespace setting = detail::setting;
  using Given = std::pair<detail::SettingRange, double>;
  const double budget = settings.budget_bytes_per_second;
  for (const auto& [range, value] : {
           Given{setting::kMaxPlayers, settings.max_players},
           Given{{"budget_bytes_per_second", 1000, 0xffffffff}, budget == 0 ? 1000 : budget},
           Given{{"cell_size", 0, 1e9}, settings.cell_size},
           Given{setting::kFarDistance, settings.far_distance},
           Given{setting::kFarInterval, settings.far_interval},
           Given{setting::kHistory, settings.history},
           Given{setting::kTimeout, settings.timeout},
           Given{setting::kResumeGrace, settings.resume_grace.value_or(0)},
           Given{setting::kMaxRewind, settings.max_rewind},
           Given{{"teleport_distance", 0, 1e9}, settings.teleport_distance},
           Given{setting::kChecksumSpacing, settings.checksum_spacing},
           Given{setting::kMaxPending, settings.max_pending_per_address},
           Given{setting::kBotSlots, settings.bot_slots},
           Given{setting::kAdmitTimeout, settings.admit_timeout},
           Given{setting::kStopTimeout, settings.stop_timeout},
           Given{{"first_tick", 1, 0x1p48}, static_cast<double>(settings.first_tick)},
           Given{{"first_generation", 1, ActorId::kMaxGeneration}, static_cast<double>(settings.first_generation)},
       }) {
    const auto [name, low, high] = range;
    if (value >= low && value <= high) continue;
    return Error{ErrorCode::bad_declaration, std::string(name) + " is " + detail::number(value) +
                                                 ", expected a number from " + detail::number(low) + " to " +
                                                 detail::number(high)};
  }
  return {};
}

void take_pool_sizes(GameConfig& game) {
  std::vector<PoolDesc>& pools = game.manifest.pools;
  for (PoolSize& given : game.pool_sizes) {
    const auto pool = std::ranges::find(pools, given.pool, &PoolDesc::name);
    if (pool == pools.end()) continue;
    const std::uint32_t max = given.max.value_or(std::max(pool->max_slots(), given.size));
    given.overruled = {pool->size, pool->max_slots()};
    pool->size = given.size;
    if (max != pool->max_slots()) pool->max = max;
  }
}

/// A module may have added a pool since `take_pool_sizes`. Such a pool keeps its max, which the module worked out.
Result<void> take_module_pool_sizes(GameConfig& game) {
  std::vector<PoolDesc>& pools = game.manifest.pools;
  for (const PoolSize& given : game.pool_sizes) {
    const auto pool = std::ranges::find(pools, given.pool, &PoolDesc::name);
    if (pool == pools.end()) {
      const detail::WordList names = detail::names_of(pools);
      return Error{ErrorCode::unknown_pool, (given.origin.empty() ? "" : given.origin + ": ") +
                                                "the game has no pool " + detail::quote(given.pool) +
                                                detail::suggestion(given.pool, names)};
    }
    pool->size = std::min(given.size, pool->max_slots());
  }
  return {};
}

void install_engine_systems(detail::WorldState& state, const GameConfig& game, const Schema& schema) {
  World& world = state.api();
  const auto named = [](const char* name, Phase phase) { return SystemOptions{name, phase, "", false}; };
  (void)world.emplace_system<detail::LevelSystem>(named("levels", Phase::before_steps), state, game.levels);
  (void)world.emplace_system<detail::SpatialIndex>(named("queries", Phase::after_timers), state);
  (void)world.emplace_system<detail::StepSystem>(named("steps", Phase::steps),
                                                 *world.find_system<detail::SpatialIndex>(), schema);
  (void)world.emplace_system<detail::PartSystem>(named("parts", Phase::after_timers), state);
  (void)world.emplace_system<detail::InitSystem>(named(detail::SystemList::kLastSystem, Phase::after_timers), state);
}

}  // namespace

TransportOptions transport_options(const ServerSettings& settings) {
  return {.timeout = detail::to_time(settings.timeout),
          .max_peers = settings.max_players + detail::kSparePeers,
          .max_message_bytes = detail::kMaxClientMessageBytes,
          .max_pending_per_address = settings.max_pending_per_address};
}

Result<GameConfig> resolve(GameConfig config, const Schema& schema) {
  struct Declaring : Rules {
    explicit Declaring(const Schema& given) : declared(given) {}
    [[nodiscard]] Schema schema() const override { return declared; }
    const Schema& declared;
  } rules(schema);
  return resolve(std::move(config), rules);
}

Result<GameConfig> resolve(GameConfig config, Rules& rules) try {
  const Schema schema = rules.schema();
  config.manifest.row_version = Manifest().row_version;
  for (std::string& warning : detail::likely_slips(schema, config.manifest))
    config.warnings.push_back(std::move(warning));
  Result<void> sound = check_settings(config.settings);
  if (sound) sound = detail::merge(schema, config.manifest);
  if (sound) take_pool_sizes(config);
  if (sound) sound = detail::validate(config.manifest);
  if (sound) sound = detail::resolve_levels(config, rules);
  if (sound) sound = detail::resolve_modules(config, rules);
  if (sound) sound = take_module_pool_sizes(config);
  if (sound) sound = detail::validate(config.manifest);
  if (sound) sound = detail::check_sendable(config.manifest);
  if (!sound) return sound.error();
  return config;
} catch (const std::bad_alloc&) {
  return Error{ErrorCode::limit_reached, "there is not enough memory to build the game's levels and trees"};
}

struct Server::Layers {
  Layers(std::unique_ptr<detail::Catalog> catalog, const ServerSettings& settings, Rules& given_rules,
         std::unique_ptr<Transport> given_transport, ServerOptions options)
      : stopwatch(std::move(options.stopwatch)),
        rules(given_rules),
        transport(std::move(given_transport)),
        world(std::move(catalog), settings, rules),
        replicator(world, settings, options.packet_threads),
        sessions(*transport, world, replicator, rules, std::move(options)) {}

  /// The time since the call before.
  Time lap() {
    const Time now = stopwatch ? stopwatch() : Time();
    return now - std::exchange(lap_start, now);
  }

  void replicate() {
    sessions.report_inputs();
    if (recorder) recorder->begin_tick();
    replicator.replicate();
    if (recorder) recorder->end_tick();
    sessions.say_goodbyes();
    sessions.announce_match();
  }

  void tick(Time now) {
    lap();
    replicator.prefetch_clients();
    world.jobs().set_time(now);
    sessions.receive(now);
    times.receive = lap();
    world.run_tick();
    world.api().find_system<detail::SpatialIndex>()->record_places();
    times.simulate = lap();
    sessions.announce();
    replicate();
    times.replicate = lap();
    transport->flush();
    times.send = lap();
    sessions.note_sent(now + times.receive + times.simulate + times.replicate + times.send / 2);
    world.finish_tick();
    times.simulate += lap();
  }

  void shut_down(const std::string& reason) {
    world.stop();
    sessions.shut_down(reason);
    // Events that were sent since the last tick, as by `on_leave`, need one more to carry them.
    if (!world.event_queue().outgoing().empty()) {
      replicate();
      world.finish_tick();
    }
    sessions.say_goodbyes();
    if (recorder) recorder->stop({DisconnectReason::shutdown, reason});
    transport->flush();
  }

  /// Outside a tick.
  void finish_jobs(Time now) {
    world.jobs().set_time(now);
    world.jobs().finish_done();
  }

  std::function<Time()> stopwatch;
  Time lap_start{};
  TickTimes times{};
  Rules& rules;
  GameConfig game;  ///< As it was last resolved, less its levels.
  std::unique_ptr<Transport> transport;
  detail::WorldState world;
  detail::Replicator replicator;
  detail::Sessions sessions;
  std::optional<detail::Recorder> recorder;
  bool ticking = false;
};

Result<Server> Server::create(GameConfig config, Rules& rules, std::unique_ptr<Transport> transport,
                              ServerOptions options) try {
  if (!transport) return Error{ErrorCode::invalid_argument, "a server needs a transport"};
  if (options.packet_threads > ServerOptions::kMaxPacketThreads) {
    return Error{ErrorCode::invalid_argument, "packet_threads is " + std::to_string(options.packet_threads) +
                                                  ", expected at most " +
                                                  std::to_string(ServerOptions::kMaxPacketThreads)};
  }
  if (options.key) {
    if (transport->encrypted() == nullptr)
      return Error{ErrorCode::invalid_argument, "a key needs an encrypted transport: wrap this one with seal_listener"};
    transport->encrypted()->set_identity(detail::identity_of(*options.key));
  }
  if (options.log) {
    // Shared, so that the world and the sessions call one function.
    options.log = [log = std::make_shared<decltype(options.log)>(std::move(options.log))](std::string_view line) {
      (*log)(hide_secrets(line));
    };
  }
  auto log = options.log;
  auto game = resolve(std::move(config), rules);
  if (!game) return game.error();
  auto catalog = detail::Catalog::create(game->manifest);
  if (!catalog) return catalog.error();
  if (!game->settings.seed) {
    game->settings.seed = draw_seed();
    if (log) log("drew the seed " + std::to_string(*game->settings.seed) + "; give it as the seed to repeat this run");
  }
  RecordingSink record = std::exchange(options.record, nullptr);
  const WallTime started = options.wall_clock ? options.wall_clock() : wall_now();
  JobOptions jobs = options.jobs;
  jobs.simulated = jobs.simulated.value_or(transport->simulated());
  auto layers =
      std::make_unique<Layers>(std::move(*catalog), game->settings, rules, std::move(transport), std::move(options));
  layers->world.jobs().configure(jobs);
  layers->world.set_log(std::move(log));
  layers->world.systems().set_stopwatch(layers->stopwatch);
  install_engine_systems(layers->world, *game, rules.schema());
  detail::install_modules(layers->world.api(), *game, rules);
  layers->sessions.encode_levels();
  if (record) layers->recorder.emplace(std::move(record), started, layers->world, layers->replicator);
  layers->game = std::move(*game);
  layers->game.levels.clear();
  layers->world.start();
  return Server(std::move(layers));
} catch (const std::bad_alloc&) {
  return Error{ErrorCode::limit_reached, "there is not enough memory to start the game: lower the pools' sizes"};
}

Server::Server(std::unique_ptr<Layers> layers) : layers_(std::move(layers)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

World& Server::world() { return layers_->world.api(); }
ServerStats Server::stats() const { return layers_->sessions.stats(); }
std::vector<ConnectionStats> Server::connections() const { return layers_->sessions.connections(); }
const ServerSettings& Server::settings() const { return layers_->world.settings(); }
const TickTimes& Server::tick_times() const { return layers_->times; }
void Server::set_name(std::string name) { layers_->sessions.set_name(std::move(name)); }
void Server::set_draining(bool draining) { layers_->sessions.set_draining(draining); }
bool Server::draining() const { return layers_->sessions.draining(); }

const Error* Server::recording_error() const { return layers_->recorder ? layers_->recorder->error() : nullptr; }

Result<Reloaded> Server::reload(GameConfig config) {
  if (layers_->ticking) detail::fail("Server::reload was called from inside a tick");
  return detail::reload_game(layers_->world, layers_->rules, layers_->game, std::move(config));
}

std::vector<PoolTraffic> Server::traffic() const {
  const detail::Catalog& catalog = layers_->world.catalog();
  const detail::Replicator& replicator = layers_->replicator;
  std::vector<PoolTraffic> all{{"$world", replicator.bytes_of(catalog.pool(detail::kWorldPoolNumber))},
                               {"$players", replicator.bytes_of(catalog.pool(detail::kPlayerPoolNumber))}};
  for (const PoolDesc& pool : catalog.manifest().pools)
    all.push_back({pool.name, replicator.bytes_of(*catalog.find_actor_pool(PoolId(pool.name)))});
  return all;
}

void Server::tick(Time now) {
  if (layers_->ticking) detail::fail("Server::tick was called from inside a tick");
  const detail::ScopedValue ticking(layers_->ticking, true);
  detail::defer_exceptions([&] { layers_->tick(now); });
}

void Server::wait(Time now) {
  if (layers_->ticking) detail::fail("Server::wait was called from inside a tick");
  const detail::ScopedValue ticking(layers_->ticking, true);
  detail::defer_exceptions([&] {
    layers_->finish_jobs(now);
    layers_->sessions.wait(now);
    layers_->transport->flush();
  });
}

void Server::shut_down(const std::string& reason) {
  if (layers_->ticking) detail::fail("Server::shut_down was called from inside a tick");
  const detail::ScopedValue ticking(layers_->ticking, true);
  detail::defer_exceptions([&] { layers_->shut_down(reason); });
}

bool Server::linger(Time now) {
  layers_->sessions.linger(now);
  layers_->transport->flush();
  detail::defer_exceptions([&] {
    layers_->finish_jobs(now);
    layers_->world.notify();
  });
  return layers_->transport->closing() || layers_->world.jobs().pending() > 0;
}

}  // namespace tidepool
