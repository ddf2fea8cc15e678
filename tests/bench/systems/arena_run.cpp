#include "tests/bench/systems/arena_run.hpp"

#include <deque>

#include "examples/arena/arena.hpp"
#include "examples/arena/game.hpp"
#include "tests/bench/staged_transport.hpp"
#include "tests/support/allocations.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/server.hpp"
#include "tools/bots/bot.hpp"

namespace tidepool::bench {

ArenaRun run_arena(const ArenaRunOptions& options) {
  GameConfig config = *load_game(arena::kEmbeddedGame, arena::read_embedded);
  config.settings.seed = options.seed;
  const std::unique_ptr<Rules> rules = *arena::make_rules(config);
  MemoryLink link(options.seed);
  RecordedInput recording;
  auto transport = std::make_unique<StagedTransport>(link.listen(), recording);
  StagedTransport& staged = *transport;
  Server server = *Server::create(config, *rules, std::move(transport));

  std::deque<Client> clients;
  std::deque<apps::Bot> bots;
  Random seeds(options.seed);
  for (int i = 0; i < options.bots; ++i) {
    bots.emplace_back(clients.emplace_back(*Client::connect({}, link.dial(options.faults).transport)), seeds.next());
  }

  const int rate = config.manifest.tick_rate;
  Time now{};
  const auto step = [&] {
    now += Time(std::chrono::seconds(1)) / rate;
    staged.take_in(now);
    const std::size_t before = testing::allocations_so_far();
    server.tick(now);
    const std::size_t made = testing::allocations_so_far() - before;
    staged.give_out();
    for (Client& client : clients) client.poll(now);
    for (apps::Bot& bot : bots) bot.play();
    return made;
  };

  ArenaRun run;
  for (int tick = 0; tick < options.warm_up_seconds * rate; ++tick) run.warm_up_allocations += step();
  const Subscription counting =
      server.world().combat().on_death([&run](const Death& death) { run.kills += death.by.player ? 1U : 0U; });
  const arena::Game game;
  const auto playing = [&] { return server.world().get(game.match_state) == arena::MatchState::playing; };
  for (int begun = 0; begun <= options.matches; ++run.ticks) {
    const bool was_playing = playing();
    run.allocations += step();
    if (!was_playing && playing()) ++begun;
  }
  run.bots_at_end = server.stats().clients;
  return run;
}

}  // namespace tidepool::bench
