// Warm AI in a level make no heap allocation.
#include "server/world/world_state.hpp"
#include "tests/levels/navigation/maze.hpp"
#include "tests/support/allocations.hpp"

namespace tidepool::testing {
namespace {

using WarmNavigation = Maze;

TEST_F(WarmNavigation, MakesNoHeapAllocation) {
  LevelConfig level = level_of(kU);
  level.navigation.search_budget = 20;
  play({level}, "wander = { radius = 20 }\n[spawners.S]\npool = 'Bot'\nradius = 15\nbatch = 100\ntotal = 100");
  detail::WorldState& state = detail::Internals::state(world());
  const auto run = [&](int seconds) {
    for (int i = 0; i < seconds * kSecond; ++i) {
      state.run_tick();
      state.finish_tick();
    }
    return allocations_so_far();
  };
  run(20);
  const std::vector<Vec3> before = places();
  const std::size_t warm = allocations_so_far();
  EXPECT_EQ(run(20), warm);
  EXPECT_NE(places(), before);
}

}  // namespace
}  // namespace tidepool::testing
