#include "server/host/game_setup.hpp"

#include "common/base/text.hpp"
#include "common/net/udp/udp_transport.hpp"
#include "server/game/resolve_levels.hpp"
#include "tidepool/server.hpp"

namespace tidepool {

Result<GameConfig> LauncherOptions::load(const std::optional<std::string>& path) const {
  if (path) return load_game(*path);
  if (read_embedded) return load_game(embedded_game, read_embedded);
  return GameConfig{};
}

Result<RulesFactory> LauncherOptions::rules_for(const GameConfig& game) const {
  if (game.rules.empty() || named_rules.empty()) return default_rules;
  if (const auto found = named_rules.find(game.rules); found != named_rules.end()) return found->second;
  std::string known;
  for (const auto& [name, factory] : named_rules) known += detail::quote(name) + ", ";
  return Error{ErrorCode::bad_file, "rules is " + detail::quote(game.rules) + ", expected " + known + "or no such key"};
}

}  // namespace tidepool

namespace tidepool::detail {
namespace {

Result<std::unique_ptr<Rules>> make_rules(const GameConfig& game, const LauncherOptions& options) {
  const auto factory = options.rules_for(game);
  if (!factory) return factory.error();
  auto rules = *factory ? (*factory)(game) : std::make_unique<Rules>();
  if (rules && !*rules) fail("a RulesFactory gave null, expected rules or an error");
  return rules;
}

}  // namespace

Result<GameConfig> load_flagged_game(const Flags& flags, const LauncherOptions& options) {
  auto game = options.load(flags.game);
  if (!game) return game;
  if (flags.seed) game->settings.seed = *flags.seed;
  if (flags.tick_rate) game->manifest.tick_rate = *flags.tick_rate;
  if (!flags.pool_sizes) return game;
  const auto table = load_game(flags.pool_sizes->text);
  if (!table) return flags.pool_sizes->blame(table.error());
  for (const PoolDesc& pool : table->manifest.pools)
    game->pool_sizes.push_back({pool.name, pool.size, pool.max, pool.origin});
  game->warnings.insert(game->warnings.end(), table->warnings.begin(), table->warnings.end());
  game->unended_rows.insert(game->unended_rows.end(), table->unended_rows.begin(), table->unended_rows.end());
  return game;
}

Result<GameSetup> set_up_game(const Flags& flags, const LauncherOptions& options) {
  auto game = load_flagged_game(flags, options);
  if (!game) return game.error();

  const auto in_file = [&](const Error& error) {
    if (!flags.game && !options.read_embedded) return Error{error.code, error.message + "; no game file was given"};
    const bool unplaced = flags.game && !error.message.starts_with(*flags.game + ":");
    return unplaced ? Error{error.code, *flags.game + ": " + error.message} : error;
  };
  auto rules = make_rules(*game, options);
  if (!rules) return in_file(rules.error());
  auto resolved = resolve(*game, **rules);
  if (!resolved) return in_file(resolved.error());
  return GameSetup{std::move(*game), std::move(*resolved), std::move(*rules)};
}

Result<GameSetup> set_up_match(const GameSetup& original, const std::string& name, const LauncherOptions& options) {
  GameConfig game = original.game;
  game.settings.match = name;
  auto rules = make_rules(game, options);
  if (!rules) return rules.error();
  if (const auto built = resolve_levels(game, **rules, original.resolved.levels); !built) return built.error();
  return GameSetup{std::move(game), {}, std::move(*rules)};
}

TransportOptions listener_options(const ServerSettings& settings, const Flags& flags) {
  TransportOptions options = transport_options(settings);
  options.max_peers = std::min(options.max_peers * flags.matches.value_or(1), UdpTransport::kMaxPeers);
  options.loopback_only = !flags.key_file && !flags.open;
  return options;
}

}  // namespace tidepool::detail
