// What clients get of AI and spawners.
#include "tests/support/rig.hpp"
#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;

GameConfig walkers(const std::string& tree, const std::string& spawner) {
  return *load_ai_game("[pools.Bot]\nkind = 'ai'\nsize = 20\nmax = 200\nspacing = 0.1\ntree = 'T'\n[trees.T]\n" + tree +
                       "\n[spawners.S]\npool = 'Bot'\nradius = 20\n" + spawner);
}

TEST(AiOnTheWire, WavesOfWanderersReachALossyClientOnceEach) {
  Rig rig({}, walkers("sequence = [{ parallel = ['wander', { wait = 2 }], until = 'any' }, { wait = 1 }]",
                      "auto_start = false\nwaves = 3\ntotal = 30\nbatch = 4\ninterval = 0.2"));
  Seat& seat = rig.join({.delay = 75ms, .jitter = 30ms, .loss = 0.2});
  World& world = rig.world();
  ASSERT_TRUE(world.spawners().start("S"));
  for (int wave = 1; wave <= 3; ++wave) {
    rig.step(120);
    for (const Actor bot : world.actors(PoolId("Bot"))) ASSERT_TRUE(world.ai().set_paused(bot.id(), true));
    ASSERT_TRUE(rig.settle());
    for (const Actor bot : world.actors(PoolId("Bot"))) {
      ASSERT_EQ(seat.story(bot.id()), "spawn");
      EXPECT_LT(length(seat->find(bot.id())->transform().position - bot.position()), 0.02);
      bot.deactivate();
    }
  }
  ASSERT_TRUE(rig.settle());
  EXPECT_EQ(seat.count(EventKind::activate), 90U);
  EXPECT_EQ(seat.count(EventKind::remove), 90U);
}

TEST(AiOnTheWire, APatrolCostsNoBytesBetweenItsCorners) {
  const auto bytes_of = [](const std::string& batch) {
    Rig rig({}, walkers("patrol = { points = [[3, 1.5, 0]], relative = true, speed = 0.5 }",
                        "batch = " + batch + "\ntotal = " + batch));
    const Seat& seat = rig.join();
    rig.step(30);
    const std::uint64_t before = rig.link.bytes_sent(seat.peer, Direction::to_client);
    rig.step(120);
    EXPECT_GT(length((*rig.world().actors(PoolId("Bot")).begin()).velocity()), 0.49);
    return rig.link.bytes_sent(seat.peer, Direction::to_client) - before;
  };
  EXPECT_LT(bytes_of("100"), bytes_of("1") + 100);
}

}  // namespace
}  // namespace tidepool::testing
