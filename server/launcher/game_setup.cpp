#include "server/launcher/game_setup.hpp"

#include "common/base/text.hpp"
#include "tidepool/server.hpp"

namespace tidepool::detail {
namespace {

Result<GameConfig> load(const Flags& flags, const LauncherOptions& options) {
  if (flags.game) return load_game(*flags.game);
  if (options.read_embedded) return load_game(options.embedded_game, options.read_embedded);
  return GameConfig{};
}

Result<std::unique_ptr<Rules>> make_rules(const GameConfig& game, const LauncherOptions& options) {
  if (game.rules.empty() || options.named_rules.empty()) {
    if (options.default_rules) return options.default_rules(game);
    return std::make_unique<Rules>();
  }
  if (const auto found = options.named_rules.find(game.rules); found != options.named_rules.end()) {
    return found->second(game);
  }
  std::string known;
  for (const auto& [name, factory] : options.named_rules) known += quote(name) + ", ";
  return Error{ErrorCode::bad_file, "rules is " + quote(game.rules) + ", expected " + known + "or no such key"};
}

}  // namespace

Result<GameSetup> set_up_game(const Flags& flags, const LauncherOptions& options) {
  auto game = load(flags, options);
  if (!game) return game.error();
  if (flags.seed) game->settings.seed = *flags.seed;
  if (flags.tick_rate) game->manifest.tick_rate = *flags.tick_rate;

  const auto in_file = [&](const Error& error) {
    const bool unplaced = flags.game && !error.message.starts_with(*flags.game + ":");
    return unplaced ? Error{error.code, *flags.game + ": " + error.message} : error;
  };
  auto rules = make_rules(*game, options);
  if (!rules) return in_file(rules.error());
  if (!*rules) fail("a RulesFactory gave null, expected rules or an error");
  auto resolved = resolve(*game, **rules);
  if (!resolved) return in_file(resolved.error());
  // So that the server need not build them again.
  game->levels = resolved->levels;
  return GameSetup{std::move(*game), std::move(*resolved), std::move(*rules)};
}

}  // namespace tidepool::detail
