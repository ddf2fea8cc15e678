// Pools of the engine's own objects.
#include "tests/scenario/game.hpp"
#include "tests/systems/local/fake_engine.hpp"

namespace tidepool::testing {
namespace {

class LocalPool : public ::testing::Test {
 protected:
  LocalId take(std::string_view asset = "Spark") { return pools.acquire(asset)->id; }
  LocalPoolStats counts() { return *pools.stats("Spark"); }

  FakeEngine engine;
  LocalPools pools{engine};
};

TEST_F(LocalPool, AWarmObjectCostsNoSpawn) {
  ASSERT_TRUE(pools.declare("Spark", {.kind = ObjectKind::effect, .effect_system = EffectSystem::niagara, .size = 2}));
  EXPECT_EQ(engine.calls(), "");
  EXPECT_EQ(pools.warm(), 0);
  EXPECT_EQ(engine.calls(), "create1 create2");
  EXPECT_EQ(engine.at(1).effect_system, EffectSystem::niagara);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(pools.release(take()));
  EXPECT_EQ(engine.calls(), "show1 hide1 show2 hide2 show1 hide1");
  EXPECT_EQ(counts().activations, 3);
  EXPECT_EQ(counts().created_late, 0);
  EXPECT_EQ(counts().high_water, 1);
}

TEST_F(LocalPool, WarmUpIsSpreadOverFramesAndOverPools) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 4}));
  ASSERT_TRUE(pools.declare("Hat", {.size = 1}));
  EXPECT_EQ(pools.warm(0), 5);
  EXPECT_EQ(pools.warm(2), 3);
  EXPECT_EQ(pools.stats("Hat")->sleeping, 1);
  EXPECT_EQ(pools.warm(2), 1);
  EXPECT_EQ(pools.warm(2), 0);
  EXPECT_EQ(engine.objects.size(), 5);
}

TEST_F(LocalPool, UseDuringWarmUpTakesWhatIsThereAndCountsTowardsTheSize) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 3}));
  pools.warm(1);
  pools.release(take());
  take();
  EXPECT_EQ(counts().created, 1);
  take();
  EXPECT_EQ(counts().created_late, 1);
  EXPECT_EQ(counts().cold, 1);
  pools.warm();
  EXPECT_EQ(counts().created, 3);
}

TEST_F(LocalPool, OverflowLingersAndThenShrinksBack) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 1, .overflow_linger = 2}));
  pools.update(100s);
  const LocalId warm = take(), extra = take();
  pools.release(extra);
  pools.release(warm);
  engine.calls();
  pools.update(101s);
  pools.release(take());
  pools.update(102s - 1ns);
  EXPECT_EQ(engine.calls(), "show1 hide1");
  pools.update(102s);
  EXPECT_EQ(engine.calls(), "destroy2");
  pools.update(1000s);
  EXPECT_EQ(engine.alive(), 1);
}

TEST_F(LocalPool, ALingeringObjectIsNotDestroyedUnderItsNewUser) {
  ASSERT_TRUE(pools.declare("Spark", {.overflow_linger = 1}));
  pools.update(0s);
  pools.release(take());
  const LocalId again = take();
  pools.update(5s);
  EXPECT_EQ(pools.find(again), 1);
  EXPECT_EQ(engine.calls(), "create1 show1 hide1 show1");
}

TEST_F(LocalPool, WithNoLingerOverflowIsDestroyedAtOnce) {
  ASSERT_TRUE(pools.declare("Spark", {.overflow_linger = 0}));
  pools.release(take());
  EXPECT_EQ(engine.calls(), "create1 show1 hide1 destroy1");
}

TEST_F(LocalPool, AtMaxItRefusesOrRecyclesItsOldest) {
  ASSERT_TRUE(pools.declare("Spark", {.max = 3}));
  const LocalId first = take(), second = take(), third = take();
  EXPECT_EQ(failure(pools.acquire("Spark")), ErrorCode::pool_full);
  ASSERT_TRUE(pools.declare("Spark", {.max = 3, .when_full = WhenFull::recycle}));
  pools.release(second);
  take();
  take();
  EXPECT_EQ(pools.find(first), 0);
  EXPECT_EQ(pools.find(third), 3);
  take();
  EXPECT_EQ(pools.find(third), 0);
  EXPECT_EQ(counts().refusals, 1);
  EXPECT_EQ(counts().recycled, 2);
  EXPECT_EQ(counts().created, 3);
}

TEST_F(LocalPool, TheDefaultMaxIsTheServers) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 1}));
  for (int i = 0; i < 64; ++i) take();
  EXPECT_FALSE(pools.acquire("Spark"));
}

TEST_F(LocalPool, AStaleIdIsHarmless) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 1}));
  const LocalId old = take();
  pools.release(old);
  const LocalId next = take();
  EXPECT_FALSE(pools.release(old));
  EXPECT_FALSE(pools.release({}));
  EXPECT_FALSE(pools.release(LocalId{UINT64_MAX}));
  EXPECT_EQ(pools.find(next), 1);
}

TEST_F(LocalPool, ANewSizeKeepsWhatIsInUse) {
  ASSERT_TRUE(pools.declare("Spark", {.size = 4}));
  pools.warm();
  const LocalId kept = take();
  ASSERT_TRUE(pools.declare("Spark", {.size = 2, .overflow_linger = 1}));
  pools.update(0s);
  pools.update(1s);
  EXPECT_EQ(engine.alive(), 2);
  ASSERT_TRUE(pools.declare("Spark", {.size = 5}));
  EXPECT_EQ(pools.warm(1), 2);
  pools.warm();
  EXPECT_EQ(engine.alive(), 5);
  EXPECT_EQ(pools.find(kept), 1);
}

TEST_F(LocalPool, AnAssetThatTheEngineLacksFailsAloneAndCanRecover) {
  engine.missing_asset = "Spark";
  ASSERT_TRUE(pools.declare("Spark", {.size = 100}));
  ASSERT_TRUE(pools.declare("Hat", {.size = 2}));
  EXPECT_EQ(pools.warm(), 0);
  EXPECT_EQ(failure(pools.acquire("Spark")), ErrorCode::refused);
  EXPECT_EQ(pools.stats().failures, 2);
  EXPECT_EQ(pools.stats().active, 0);
  engine.missing_asset.clear();
  take();
  EXPECT_EQ(pools.warm(0), 99);
}

TEST_F(LocalPool, MistakesAreNamed) {
  ASSERT_TRUE(pools.declare("Spark"));
  EXPECT_TRUE(mentions(pools.acquire("Sprak").error().message, {"\"Sprak\"", "did you mean \"Spark\""}));
  EXPECT_TRUE(mentions(pools.declare("Hat", {.size = 5, .max = 4}).error().message, {"\"Hat\"", "max is 4"}));
  EXPECT_FALSE(pools.declare(""));
  EXPECT_FALSE(pools.declare("Hat", {.size = limits::kMaxPoolSize + 1}));
  EXPECT_FALSE(pools.declare("Hat", {.overflow_linger = NAN}));
  for (std::size_t i = 1; i < LocalPools::kMaxAssets; ++i) ASSERT_TRUE(pools.declare(std::to_string(i)));
  EXPECT_EQ(failure(pools.declare("Hat")), ErrorCode::limit_reached);
  EXPECT_TRUE(pools.release(take("4094")));
}

TEST_F(LocalPool, ClearingAndDestructionLeaveTheEngineNothing) {
  {
    LocalPools own(engine);
    ASSERT_TRUE(own.declare("Spark", {.size = 2}));
    own.warm();
    const LocalId before = own.acquire("Spark")->id;
    own.clear();
    EXPECT_EQ(engine.alive(), 0);
    EXPECT_EQ(own.stats().cold, 2);
    EXPECT_TRUE(own.acquire("Spark"));
    EXPECT_EQ(own.find(before), 0);
  }
  EXPECT_EQ(engine.alive(), 0);
}

TEST_F(LocalPool, TheEngineMayUseThePoolsFromInsideAnyCall) {
  Random random(7);
  std::vector<LocalId> held;
  int depth = 0;
  const auto act = [&] {
    const float dice = random.between(0, 1);
    if (dice < 0.45F) {
      if (const auto taken = pools.acquire("Spark")) held.push_back(taken->id);
    } else if (dice < 0.9F && !held.empty()) {
      const LocalId id = held.back();
      held.pop_back();
      pools.release(id);
    } else if (dice < 0.99F) {
      const auto size = static_cast<std::uint32_t>(random.between(0, 6));
      EXPECT_TRUE(pools.declare(
          "Spark",
          {.size = size, .max = 6, .overflow_linger = size % 2 == 0 ? 0.0 : 1.0, .when_full = WhenFull::recycle}));
      pools.warm(1);
    } else {
      pools.clear();
    }
  };
  engine.meanwhile = [&](std::string_view, EngineObject) {
    if (++depth < 3 && random.between(0, 1) < 0.3F) act();
    --depth;
  };
  for (int frame = 0; frame < 20'000; ++frame) {
    act();
    pools.update(frame * 100ms);
    const LocalPoolStats sum = pools.stats();
    ASSERT_EQ(sum.created - sum.destroyed, sum.active + sum.sleeping) << frame;
  }
  engine.meanwhile = {};
  pools.clear();
  EXPECT_GT(counts().recycled, 0);
  EXPECT_EQ(engine.alive(), 0);
}

}  // namespace
}  // namespace tidepool::testing
