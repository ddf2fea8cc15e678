#include "tidepool/server.hpp"

#include "common/base/text.hpp"
#include "common/manifest/binding.hpp"
#include "common/manifest/validate.hpp"
#include "common/seal/sealed_transport.hpp"
#include "server/session/sessions.hpp"
#include "server/systems/systems.hpp"

namespace tidepool {
namespace {

Result<void> check_settings(const ServerSettings& settings) {
  struct Limit {
    const char* name;
    double value, low, high;
  };
  const double budget = settings.budget_bytes_per_second;
  for (const auto& [name, value, low, high] : {
           Limit{"max_players", static_cast<double>(settings.max_players), 1, limits::kMaxPlayers},
           Limit{"budget_bytes_per_second", budget == 0 ? 1000 : budget, 1000, 0xffffffff},
           Limit{"cell_size", settings.cell_size, 0, 1e9},
           Limit{"history", settings.history, 0.5, 60},
           Limit{"timeout", settings.timeout, 1, 3600},
           Limit{"resume_grace", settings.resume_grace.value_or(0), 0, 3600},
           Limit{"max_rewind", settings.max_rewind, 0, 2},
           Limit{"teleport_distance", settings.teleport_distance, 0, 1e9},
           Limit{"checksum_spacing", static_cast<double>(settings.checksum_spacing), 0, 1e6},
           Limit{"max_pending_per_address", static_cast<double>(settings.max_pending_per_address), 1, 4095},
           Limit{"first_tick", static_cast<double>(settings.first_tick), 1, 0x1p48},
           Limit{"first_generation", static_cast<double>(settings.first_generation), 1, ActorId::kMaxGeneration},
       }) {
    if (value >= low && value <= high) continue;
    return Error{ErrorCode::bad_declaration, std::string(name) + " is " + detail::number(value) +
                                                 ", expected a number from " + detail::number(low) + " to " +
                                                 detail::number(high)};
  }
  return {};
}

}  // namespace

TransportOptions transport_options(const ServerSettings& settings) {
  return {.timeout = std::chrono::duration_cast<Time>(std::chrono::duration<double>(settings.timeout)),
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

Result<GameConfig> resolve(GameConfig config, Rules& rules) {
  Result<void> sound = check_settings(config.settings);
  if (sound) sound = detail::merge(rules.schema(), config.manifest);
  if (sound) sound = detail::validate(config.manifest);
  if (sound) sound = detail::resolve_levels(config, rules);
  if (sound) sound = detail::resolve_combat(config);
  if (sound) sound = detail::resolve_ai(config, rules);
  if (sound) sound = detail::validate(config.manifest);
  if (sound) sound = detail::check_sendable(config.manifest);
  if (!sound) return sound.error();
  return config;
}

struct Server::Layers {
  Layers(std::unique_ptr<detail::Catalog> catalog, const ServerSettings& settings, Rules& rules,
         std::unique_ptr<Transport> given_transport, ServerOptions options)
      : transport(std::move(given_transport)),
        world(std::move(catalog), settings, rules),
        replicator(world, settings),
        sessions(*transport, world, replicator, rules, settings, std::move(options)) {}

  std::unique_ptr<Transport> transport;
  detail::WorldState world;
  detail::Replicator replicator;
  detail::Sessions sessions;
  bool ticking = false;
};

Result<Server> Server::create(GameConfig config, Rules& rules, std::unique_ptr<Transport> transport,
                              ServerOptions options) {
  if (!transport) return Error{ErrorCode::invalid_argument, "a server needs a transport"};
  if (options.key) {
    if (transport->sealed() == nullptr)
      return Error{ErrorCode::invalid_argument, "a key needs a sealed transport: wrap this one with seal_listener"};
    transport->sealed()->set_identity(detail::identity_of(*options.key));
  }
  if (options.log) options.log = [log = std::move(options.log)](std::string_view line) { log(hide_secrets(line)); };
  auto game = resolve(std::move(config), rules);
  if (!game) return game.error();
  auto catalog = detail::Catalog::create(game->manifest);
  if (!catalog) return catalog.error();
  auto layers =
      std::make_unique<Layers>(std::move(*catalog), game->settings, rules, std::move(transport), std::move(options));
  detail::install_levels(layers->world, *game);
  detail::install_effects(layers->world);
  detail::install_parts(layers->world);
  detail::install_init_states(layers->world);
  detail::install_combat(layers->world, *game, rules.schema());
  detail::install_ai(layers->world, *game, rules);
  layers->sessions.encode_levels();
  layers->world.start();
  return Server(std::move(layers));
}

Server::Server(std::unique_ptr<Layers> layers) : layers_(std::move(layers)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

World& Server::world() { return layers_->world.front(); }
ServerStats Server::stats() const { return layers_->sessions.stats(); }

void Server::tick(Time now) {
  auto& [transport, world, replicator, sessions, ticking] = *layers_;
  if (std::exchange(ticking, true)) detail::fail("Server::tick was called from inside a tick");
  sessions.receive(now);
  world.run_tick();
  detail::record_places(world);
  sessions.announce();
  sessions.report_inputs();
  replicator.replicate();
  sessions.announce_match();
  transport->flush();
  world.finish_tick();
  ticking = false;
}

void Server::shut_down(const std::string& reason) {
  if (layers_->ticking) detail::fail("Server::shut_down was called from inside a tick");
  layers_->sessions.shut_down(reason);
  layers_->transport->flush();
}

bool Server::linger(Time now) {
  layers_->sessions.linger(now);
  layers_->transport->flush();
  return layers_->transport->closing();
}

}  // namespace tidepool
