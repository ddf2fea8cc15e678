// When and where spawners fire, and what the rules can do with them.
#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;

class Spawning : public AiGame {
 protected:
  Spawning() {
    rules.starting = [this](World& world) {
      const auto note = [this, &world](const char* what) {
        return [this, &world, what](const WaveEvent& event) {
          wave_log.push_back(what + std::to_string(event.wave) + (event.last ? " last" : "") + " at " +
                             std::to_string(world.tick()));
        };
      };
      world.spawners().on_wave_start(note("start ")).keep();
      world.spawners().on_wave_cleared(note("cleared ")).keep();
      world.spawners().on_spawn([this, &world](const SpawnEvent& /*event*/) { births.push_back(world.tick()); }).keep();
    };
  }

  /// The spawner comes before its pool in the file.
  void run(const std::string& keys, const std::string& pool_keys = "") {
    start("[spawners.S]\npool = 'Bot'\n" + keys + "\n[pools.Brute]\nsize = 1\n[pools.Bot]\nkind = 'ai'\nsize = 4\n" +
          pool_keys);
  }
  SpawnerState state() { return *spawners().state("S"); }
  std::uint32_t active(PoolId pool = kBot) { return world().pool_stats(pool)->active; }
  Actor oldest() { return *world().actors(kBot).begin(); }
  void kill_all(PoolId pool = kBot) {
    for (const Actor actor : world().actors(pool)) actor.deactivate();
  }

  std::vector<std::string> wave_log;
  std::vector<Tick> births;
};

TEST_F(Spawning, FiresAtOnceThenAtEachIntervalUntilItsTotal) {
  run("interval = 0.5\nbatch = 2\ntotal = 5");
  EXPECT_EQ(active(), 0U) << "the rules start first";
  step(3 * kSecond);
  EXPECT_THAT(births, ElementsAre(1, 1, 16, 16, 31));
  EXPECT_EQ(state().phase, SpawnerPhase::clearing);
  EXPECT_EQ(state().alive, 5U);
}

TEST_F(Spawning, FindsAPoolThatOnlyTheRulesDeclareWarm) {
  const PoolId late = rules.declared.pool("Late", {.size = 3});
  start("[spawners.S]\npool = 'Late'\nbatch = 3");
  step();
  EXPECT_EQ(active(late), 3U);
  EXPECT_EQ(world().pool_stats(late)->overflows, 0U);
}

TEST_F(Spawning, WaitsForItsDelay) {
  run("delay = 1\ntotal = 1");
  EXPECT_DOUBLE_EQ(state().next_wave_in, 1);
  step(2 * kSecond);
  EXPECT_THAT(births, ElementsAre(31));
}

TEST_F(Spawning, TakesItsPointsInTurnWithItsYawAndTeam) {
  run("at = [[1, 2, 3], [4, 5, 6]]\nbatch = 3\nyaw = 1\nteam = 2");
  step();
  std::vector<Vec3> places;
  for (const Actor actor : world().actors(kBot)) places.push_back(actor.position());
  EXPECT_THAT(places, ElementsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6}, Vec3{1, 2, 3}));
  EXPECT_NEAR(yaw_of(oldest().rotation()), 1, 1e-5);
  EXPECT_EQ(oldest().team(), 2);
  EXPECT_EQ(spawners().spawner_of(oldest().id()), "S");
  EXPECT_EQ(spawners().spawner_of(activate().id()), "");
}

TEST_F(Spawning, ScattersOverItsAreaOrRadius) {
  const auto farthest = [&](const std::string& keys, auto measure) {
    run("batch = 60\n" + keys);
    step();
    float most = 0;
    for (const Actor actor : world().actors(kBot)) most = std::max(most, measure(actor.position() - Vec3{50, 0, 1}));
    return most;
  };
  EXPECT_NEAR(farthest("at = [50, 0, 1]\nradius = 10", [](Vec3 off) { return length(off); }), 9.5, 0.5);
  const auto boxed = [](Vec3 off) { return std::max({std::abs(off.x), std::abs(off.y) * 2, std::abs(off.z) * 1000}); };
  EXPECT_NEAR(farthest("area = { min = [40, -5, 1], max = [60, 5, 1] }", boxed), 9.5, 0.5);
}

TEST_F(Spawning, KeepsToItsMostAliveAndReplacesTheDeadAfterTheRespawnDelay) {
  run("interval = 0.1\nbatch = 5\nmax_alive = 2\nrespawn_delay = 1");
  step(10);
  oldest().deactivate();
  step(10);
  oldest().deactivate();
  step(3 * kSecond);
  EXPECT_THAT(births, ElementsAre(1, 1, 41, 51));
  EXPECT_FALSE(state().remaining);
}

TEST_F(Spawning, StartsEachWaveWhenTheOneBeforeIsCleared) {
  run("batch = 9\nwave_delay = 1\nwaves = [{ total = 2 }, { total = 3, pool = 'Brute' }]");
  step(5);
  oldest().deactivate();
  step(4);
  kill_all();
  step(2 * kSecond);
  EXPECT_EQ(active(PoolId("Brute")), 3U);
  kill_all(PoolId("Brute"));
  step(2 * kSecond);
  EXPECT_THAT(wave_log, ElementsAre("start 1 at 1", "cleared 1 at 10", "start 2 last at 40", "cleared 2 last at 70"));
  EXPECT_EQ(state().phase, SpawnerPhase::finished);
}

TEST_F(Spawning, IsNotClearedWhileItHasMoreToSpawn) {
  run("total = 2");
  step();
  kill_all();
  step(kSecond - 1);
  EXPECT_THAT(wave_log, ElementsAre("start 1 last at 1"));
  EXPECT_EQ(state().remaining, 1U);
}

TEST_F(Spawning, LoopsAndGrows) {
  run("batch = 100\ntotal = 10\nloop = true\ngrowth = 1.1");
  std::vector<std::uint32_t> sizes;
  for (int wave = 0; wave < 3; ++wave) {
    step();
    sizes.push_back(active());
    kill_all();
  }
  EXPECT_THAT(sizes, ElementsAre(10, 11, 13));
  EXPECT_EQ(state().wave, 3U);
}

TEST_F(Spawning, WaitsForRoomInAFullPoolAndLosesNothing) {
  run("batch = 6\ntotal = 6\ninterval = 0.1", "max = 4");
  step(kSecond);
  EXPECT_TRUE(state().pool_full);
  EXPECT_EQ(state().remaining, 2U);
  kill_all();
  step();
  EXPECT_EQ(active(), 2U);
  EXPECT_FALSE(state().pool_full);
}

TEST_F(Spawning, CountsWhatAFullPoolRecyclesAsGone) {
  run("batch = 6\ntotal = 6", "max = 4\nwhen_full = 'recycle'");
  step();
  EXPECT_EQ(state().alive, 4U);
  EXPECT_EQ(state().remaining, 0U);
}

TEST_F(Spawning, GoesOnAfterItsPoolIsClearedOrRebuilt) {
  run("batch = 3\nmax_alive = 3\nrespawn_delay = 60");
  step();
  ASSERT_TRUE(world().clear(kBot));
  step(kSecond);
  EXPECT_EQ(active(), 3U);
  PoolDesc larger = *world().manifest().find_pool("Bot");
  larger.size = 100;
  ASSERT_TRUE(world().rebuild_pools({&larger, 1}));
  step(kSecond);
  EXPECT_EQ(active(), 3U);
  EXPECT_EQ(state().alive, 3U);
  EXPECT_EQ(state().spawned, 9U);
}

TEST_F(Spawning, RulesStartAndStopIt) {
  run("auto_start = false");
  step(9);
  EXPECT_FALSE(state().running);
  ASSERT_TRUE(spawners().start("S"));
  step(10);
  ASSERT_TRUE(spawners().stop("S"));
  step(100);
  ASSERT_TRUE(spawners().start("S"));
  step(kSecond);
  EXPECT_THAT(births, ElementsAre(10, 140));
}

TEST_F(Spawning, RulesScaleIt) {
  run("batch = 2\nmax_alive = 3\ntotal = 10");
  ASSERT_TRUE(spawners().set_scale("S", 2.5));
  step();
  EXPECT_EQ(active(), 5U);
  EXPECT_EQ(state().remaining, 20U);
  ASSERT_TRUE(spawners().set_scale("S", 0));
  step(3 * kSecond);
  EXPECT_EQ(active(), 5U);
  EXPECT_EQ(state().remaining, 20U);
  ASSERT_TRUE(spawners().set_scale("S", 2.5));
  step(3 * kSecond);
  EXPECT_EQ(active(), 8U);
  EXPECT_FALSE(spawners().set_scale("S", -1));
  EXPECT_FALSE(spawners().set_scale("S", std::nan("")));
}

TEST_F(Spawning, RulesRestartItWithNoWaveCleared) {
  run("waves = 2\ntotal = 1");
  step();
  kill_all();
  step();
  const Actor other = activate();
  ASSERT_TRUE(spawners().despawn("S"));
  ASSERT_TRUE(spawners().restart("S"));
  step();
  EXPECT_THAT(wave_log, ElementsAre("start 1 at 1", "cleared 1 at 2", "start 2 last at 2", "start 1 at 3"));
  EXPECT_TRUE(other.active());
  EXPECT_EQ(state().alive, 1U);
}

TEST_F(Spawning, CallbacksMayStopItAndEndWhatItSpawns) {
  run("batch = 10\ntotal = 10");
  const Subscription spawned = spawners().on_spawn([&](const SpawnEvent& event) {
    event.actor.deactivate();
    if (births.size() == 3) {
      ASSERT_TRUE(spawners().stop(event.spawner));
    }
  });
  step(3 * kSecond);
  EXPECT_EQ(births.size(), 3U);
  EXPECT_EQ(state().alive, 0U);
}

TEST_F(Spawning, TheRulesPrepareEachActorBeforeItFirstThinks) {
  run("total = 1", "tree = 'Go'\n[trees.Go]\nmove_to = { key = 'rally', speed = 3 }");
  const Subscription spawned = spawners().on_spawn([&](const SpawnEvent& event) {
    ai().blackboard(event.actor.id()).set(BlackboardKey<Vec3>("rally"), {0, 30, 0});
  });
  step();
  EXPECT_NEAR(oldest().velocity().y, 3, 1e-3);
}

TEST_F(Spawning, AnUnknownNameGetsASuggestion) {
  start("[pools.Bot]\nsize = 1\n[spawners.North]\npool = 'Bot'\n[spawners.East]\npool = 'Bot'");
  EXPECT_THAT(spawners().names(), ElementsAre("North", "East"));
  EXPECT_EQ(spawners().start("Nort").error().message,
            R"(unknown spawner "Nort" (did you mean "North"?), expected North or East)");
  EXPECT_FALSE(spawners().state(""));
}

}  // namespace
}  // namespace tidepool::testing
