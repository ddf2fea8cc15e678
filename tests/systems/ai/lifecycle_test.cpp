// How an AI's tree starts and stops with its actor, and what the rules can do to it.
#include "tests/systems/ai/traced_trees.hpp"

namespace tidepool::testing {
namespace {

constexpr BlackboardKey<int> kOrders{"orders"};

using AiLifecycle = Trees;

TEST_F(AiLifecycle, BlackboardIsEmptyAtActivationAndCanBeWrittenAtOnce) {
  rules.own.add("obey", [this](Agent& agent) {
    counts.push_back(agent.blackboard().get(kOrders).value_or(-1));
    return Status::running;
  });
  const Actor first = run("obey = {}");
  const Blackboard board = ai().blackboard(first.id());
  EXPECT_EQ(board.size(), 0U);
  EXPECT_TRUE(board.set(kOrders, 7));
  step();
  first.deactivate();
  step();
  const Actor second = activate();
  EXPECT_EQ(second.index(), first.index());
  EXPECT_EQ(ai().blackboard(second.id()).size(), 0U);
  EXPECT_FALSE(board.set(kOrders, 8));
  EXPECT_FALSE(ai().blackboard(first.id()).set(kOrders, 8));
  step();
  EXPECT_THAT(counts, ::testing::ElementsAre(7, -1));
}

TEST_F(AiLifecycle, BlackboardKeepsTypesApartAndHasALimit) {
  const Actor bot = run("a = {}");
  const Blackboard board = ai().blackboard(bot.id());
  ASSERT_TRUE(board.set(kOrders, 1));
  EXPECT_FALSE(board.get(BlackboardKey<float>("orders")));
  for (std::size_t i = 1; i < Blackboard::kMaxEntries; ++i) {
    EXPECT_TRUE(board.set(BlackboardKey<Vec3>(std::to_string(i)), {1, 2, static_cast<float>(i)}));
  }
  EXPECT_FALSE(board.set(kTarget, {}));
  EXPECT_TRUE(board.set(kOrders, 2));
  EXPECT_TRUE(board.erase(kOrders));
  EXPECT_FALSE(board.erase(kOrders));
  EXPECT_TRUE(board.set(kTarget, {}));
  EXPECT_EQ(board.get(BlackboardKey<Vec3>("15")), (Vec3{1, 2, 15}));
}

TEST_F(AiLifecycle, IsSetReadsAFlagThatTheRulesWrite) {
  const Actor bot = run("sequence = [{ is_set = { key = 'alarm' } }, 'a']");
  EXPECT_EQ(next(), "");
  ai().blackboard(bot.id()).set(BlackboardKey<bool>("alarm"), true);
  EXPECT_EQ(next(), "+a");
  ai().blackboard(bot.id()).set(BlackboardKey<bool>("alarm"), false);
  EXPECT_EQ(next(), "-a");
}

TEST_F(AiLifecycle, DeactivationStopsTheTreeAndNothingCarriesOver) {
  const Actor first = run("sequence = [{ cooldown = 'count', seconds = 99 }, 'a']");
  EXPECT_EQ(next(2), "+a a");
  ASSERT_TRUE(ai().set_paused(first.id(), true));
  first.deactivate();
  const Actor second = activate();
  EXPECT_EQ(next(), "-a +a");
  EXPECT_THAT(counts, ::testing::ElementsAre(101, 101));
  second.deactivate();
  EXPECT_EQ(next(10), "-a");
}

TEST_F(AiLifecycle, NoLeafIsTickedAfterOneDeactivatesTheActor) {
  const Actor bot = run("parallel = ['a', { sequence = ['deactivate', 'b'] }, 'c']");
  EXPECT_EQ(next(3), "+a -a");
  EXPECT_FALSE(bot.active());
}

TEST_F(AiLifecycle, ALeafMayActivateInAndClearItsOwnPool) {
  int born = 0;
  rules.own.add("split", [&](Agent& agent) {
    if (born > 200) {
      EXPECT_TRUE(agent.world().clear(kBot));
    }
    for (int i = 0; i < 2 && agent.actor().active(); ++i) born += agent.world().activate(kBot) ? 1 : 0;
    return Status::running;
  });
  start("[pools.Bot]\nkind = 'ai'\nsize = 1\nmax = 1000\ntree = 'T'\n[trees.T]\nsplit = {}");
  activate();
  step(4);
  EXPECT_EQ(world().pool_stats(kBot)->active, 81U);
  step();
  EXPECT_EQ(world().pool_stats(kBot)->active, 0U);
}

TEST_F(AiLifecycle, AnotherTreeStartsAfreshAndLastsForOneActivation) {
  const Actor bot = run("a = {}\n[trees.Boss]\nb = {}");
  ai().blackboard(bot.id()).set(kOrders, 1);
  EXPECT_EQ(next(), "+a");
  ASSERT_TRUE(ai().set_tree(bot.id(), "Boss"));
  EXPECT_EQ(ai().tree(bot.id()), "Boss");
  EXPECT_EQ(next(2), "-a +b b");
  EXPECT_EQ(ai().blackboard(bot.id()).get(kOrders), 1);
  ASSERT_TRUE(ai().set_tree(bot.id(), ""));
  EXPECT_EQ(next(2), "-b");
  bot.deactivate();
  EXPECT_EQ(ai().tree(activate().id()), "T");
}

TEST_F(AiLifecycle, APausedTreeGoesOnWhereItWas) {
  const Actor bot = run("parallel = ['a', 'wander']");
  EXPECT_EQ(next(), "+a");
  ASSERT_TRUE(ai().set_paused(bot.id(), true));
  EXPECT_TRUE(ai().paused(bot.id()));
  EXPECT_EQ(next(5), "");
  EXPECT_EQ(bot.velocity(), Vec3{});
  ASSERT_TRUE(ai().set_paused(bot.id(), false));
  EXPECT_EQ(next(), "a");
  EXPECT_NE(bot.velocity(), Vec3{});
}

TEST_F(AiLifecycle, CallsSayWhatIsWrongWithAnIdOrAName) {
  const Actor bot = run("a = {}\n[trees.Boss]\nb = {}");
  EXPECT_THAT(ai().set_tree(bot.id(), "Bosss").error().message, ::testing::HasSubstr(R"(did you mean "Boss"?)"));
  EXPECT_EQ(ai().set_tree(activate(PoolId("Rock")).id(), "T").error().code, ErrorCode::invalid_argument);
  bot.deactivate();
  EXPECT_EQ(ai().set_paused(bot.id(), true).error().code, ErrorCode::stale_id);
  EXPECT_EQ(ai().tree(bot.id()), "");
  EXPECT_EQ(ai().doing({}), "");
}

TEST_F(AiLifecycle, ARebuiltPoolKeepsItsTreeAndAnAddedOneCanBeGivenOne) {
  run("a = {}");
  EXPECT_EQ(next(), "+a");
  std::vector<PoolDesc> pools(2, *world().manifest().find_pool("Bot"));
  pools[0].size = 50;
  pools[1].name = "Late";
  ASSERT_TRUE(world().rebuild_pools(pools));
  const Actor late = activate(PoolId("Late"));
  EXPECT_EQ(next(), "-a");
  activate();
  ASSERT_TRUE(ai().set_tree(late.id(), "T"));
  EXPECT_EQ(next(), "+a +a");
}

}  // namespace
}  // namespace tidepool::testing
