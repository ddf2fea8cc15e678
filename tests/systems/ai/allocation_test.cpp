// Warm AI and spawners make no heap allocation.
#include "server/world/world_state.hpp"
#include "tests/support/allocations.hpp"
#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {
namespace {

using WarmAi = AiGame;

TEST_F(WarmAi, MakesNoHeapAllocation) {
  start(R"(
    stock = { damage = true, death = true }
    spawners.Reds = { pool = "Bot", team = 1, radius = 20, interval = 0, batch = 9, total = 300, loop = true }
    spawners.Blues = { pool = "Bot", team = 2, radius = 20, interval = 0, max_alive = 40, respawn_delay = 0.2 }
    [pools.Bot]
    kind = "ai"
    size = 100
    max = 100
    lifespan = 2
    tree = "Brawl"
    shape = { radius = 0.5 }
    fields.health = { type = "int", max = 30, initial = 30 }
    [trees.Brawl]
    selector = [
      { sequence = ["hurt", "flee"] },
      { sequence = [{ find_target = { pools = "Bot", radius = 3 } }, "chase", { attack = { interval = 0.2 } }] },
      { sequence = [{ inverter = "find_target" }, "wander"] },
    ]
  )");
  // The world alone: replication's pages come and go with the crowd.
  detail::WorldState& state = detail::Internals::state(world());
  const auto run = [&](int seconds) {
    for (int i = 0; i < seconds * kSecond; ++i) {
      state.run_tick();
      state.finish_tick();
    }
    return allocations_so_far();
  };
  const std::size_t warm = run(120);
  const std::uint32_t wave = spawners().state("Reds")->wave;
  EXPECT_EQ(run(20), warm);
  EXPECT_GT(spawners().state("Reds")->wave, wave);
}

}  // namespace
}  // namespace tidepool::testing
