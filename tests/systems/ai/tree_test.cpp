// What each kind of node does, and what a life's tree starts and ends with.
#include <map>

#include "tests/systems/ai/ai_game.hpp"

namespace tidepool::testing {
namespace {

constexpr BlackboardKey<int> kOrders{"orders"};

/// Writes "+a" when it starts, "a" when it is ticked on and "-a" when it is stopped.
struct TracedLeaf {
  std::string name;
  std::string* trace;
  const Status* answer;

  Status tick(Agent& agent) const {
    *trace += (agent.starting() ? " +" : " ") + name;
    return *answer;
  }
  void stop(Agent& /*agent*/) const { *trace += " -" + name; }
};

struct CountingLeaf {
  std::vector<int>* seen;
  int by = 1;
  struct Memory {
    int count = 100;
  };

  void read(LeafParameters& given) { given.read("by", by, {.min = 1, .max = 50}); }
  Status tick(Agent& /*agent*/, Memory& memory) const {
    seen->push_back(memory.count += by);
    return Status::success;
  }
};

class Trees : public AiGame {
 protected:
  Trees() {
    for (const char* name : {"a", "b", "c"}) {
      rules.own.add(name, TracedLeaf{name, &trace, &(answers[name] = Status::running)});
    }
    rules.own.add("ready", [this](Agent& /*agent*/) { return ready; });
    rules.own.add("count", CountingLeaf{&counts});
  }

  /// A pool of one, so that each life has the slot of the one before.
  Actor run(const std::string& tree) {
    start("[pools.Bot]\nkind = 'ai'\nsize = 1\ntree = 'T'\n[pools.Rock]\nsize = 1\n[trees.T]\n" + tree);
    return wake();
  }
  /// What the leaves did in those ticks.
  std::string next(int ticks = 1) {
    step(ticks);
    return trace.empty() ? "" : std::exchange(trace, "").substr(1);
  }

  std::map<std::string, Status> answers;
  bool ready = true;
  std::string trace;
  std::vector<int> counts;
};
using AiLives = Trees;

TEST_F(Trees, SequenceGoesOnFromItsRunningChildAndEndsAtAFailure) {
  run("sequence = ['a', 'b', 'c']");
  answers["a"] = Status::success;
  EXPECT_EQ(next(2), "+a +b b");
  answers["b"] = Status::success;
  EXPECT_EQ(next(), "b +c");
  answers["c"] = answers["b"] = Status::failure;
  EXPECT_EQ(next(2), "c +a +b");
}

TEST_F(Trees, SequenceStopsWhenAnEarlierConditionNoLongerHolds) {
  run("sequence = [{ selector = [{ inverter = { inverter = 'ready' } }] }, 'a']");
  EXPECT_EQ(next(2), "+a a");
  ready = false;
  EXPECT_EQ(next(2), "-a");
  ready = true;
  EXPECT_EQ(next(), "+a");
}

TEST_F(Trees, SequenceThatDoesNotInterruptAsksItsConditionsOnce) {
  run("sequence = ['ready', 'a']\ninterrupt = false");
  EXPECT_EQ(next(), "+a");
  ready = false;
  EXPECT_EQ(next(), "a");
}

TEST_F(Trees, SelectorLetsAnEarlierChildInterruptALaterOne) {
  const Actor bot = run("selector = [{ sequence = ['ready', 'a'] }, { sequence = ['b', 'c'] }]");
  ready = false;
  answers["b"] = Status::success;
  EXPECT_EQ(next(2), "+b +c c");
  EXPECT_EQ(ai().doing(bot.id()), "c");
  ready = true;
  EXPECT_EQ(next(2), "+a -c a");
  ready = false;
  EXPECT_EQ(next(), "-a +b +c");
}

TEST_F(Trees, SelectorThatDoesNotInterruptLetsItsChildFinish) {
  run("selector = ['a', 'b', 'c']\ninterrupt = false");
  answers["a"] = Status::failure;
  EXPECT_EQ(next(2), "+a +b b");
  answers["b"] = Status::failure;
  EXPECT_EQ(next(2), "b +c c");
}

TEST_F(Trees, ParallelSucceedsWhenAllHaveAndFailsWithTheFirst) {
  const Actor bot = run("sequence = [{ parallel = ['a', 'b'] }, 'c']");
  EXPECT_EQ(next(), "+a +b");
  EXPECT_EQ(ai().doing(bot.id()), "a, b");
  answers["b"] = Status::failure;
  EXPECT_EQ(next(), "a b -a");
  answers["b"] = Status::success;
  EXPECT_EQ(next(2), "+a +b a");
  answers["a"] = Status::success;
  EXPECT_EQ(next(), "a +c");
}

TEST_F(Trees, ParallelUntilAnyEndsWithTheFirstSuccessAndKeepsAskingConditions) {
  run("sequence = [{ parallel = ['a', 'ready'], until = 'any' }, 'c']");
  ready = false;
  EXPECT_EQ(next(2), "+a a");
  ready = true;
  EXPECT_EQ(next(), "a -a +c");
}

TEST_F(Trees, InverterSwapsSuccessAndFailureOnly) {
  run("sequence = [{ inverter = 'a' }, 'b']");
  EXPECT_EQ(next(), "+a");
  answers["a"] = Status::success;
  EXPECT_EQ(next(), "a");
  answers["a"] = Status::failure;
  EXPECT_EQ(next(), "+a +b");
}

TEST_F(Trees, RepeatRunsItsChildOnceATickSoManyTimes) {
  run("sequence = [{ repeat = 'a', times = 3 }, 'b']");
  answers["a"] = answers["b"] = Status::success;
  EXPECT_EQ(next(2), "+a +a");
  EXPECT_EQ(next(4), "+a +b +a +a +a +b");
}

TEST_F(Trees, RepeatWithNoCountGoesOnUntilItsChildFails) {
  run("selector = [{ sequence = [{ repeat = 'count' }, 'b'] }]\n[trees.U]\nselector = [{ repeat = 'a' }, 'c']");
  EXPECT_EQ(next(100), "");
  EXPECT_EQ(counts.size(), 100U);
  ASSERT_TRUE(ai().set_tree((*world().actors(kBot).begin()).id(), "U"));
  answers["a"] = Status::failure;
  EXPECT_EQ(next(), "+a +c");
}

TEST_F(Trees, CooldownFailsForItsSecondsAfterItsChildEnds) {
  run("cooldown = 'a'\nseconds = 1");
  answers["a"] = Status::failure;
  EXPECT_EQ(next(2), "+a +a") << "a child that fails at once has done nothing";
  answers["a"] = Status::success;
  EXPECT_EQ(next(kSecond), "+a");
  EXPECT_EQ(next(), "+a");
}

TEST_F(Trees, CooldownAlsoStartsWhenItsChildIsInterrupted) {
  run("sequence = ['ready', { cooldown = 'a', seconds = 1 }]");
  EXPECT_EQ(next(), "+a");
  ready = false;
  EXPECT_EQ(next(), "-a");
  ready = true;
  EXPECT_EQ(next(kSecond - 1), "");
  EXPECT_EQ(next(), "+a");
}

TEST_F(Trees, WaitRunsForItsSeconds) {
  run("sequence = [{ wait = 0.5 }, 'a']");
  EXPECT_EQ(next(kSecond / 2), "");
  EXPECT_EQ(next(), "+a");
}

TEST_F(Trees, WaitWithARangeVariesWithinIt) {
  run("sequence = [{ wait = { seconds = 0.1, up_to = 0.3 } }, 'count']");
  std::map<int, int> lengths;
  for (int i = 0, ticks = 0; i < 1000; ++i) {
    step();
    ++ticks;
    if (!std::exchange(counts, {}).empty()) ++lengths[std::exchange(ticks, 0) - 1];
  }
  EXPECT_GE(lengths.begin()->first, 3);
  EXPECT_EQ(lengths.rbegin()->first, 9);
  EXPECT_GE(lengths.size(), 6U);
}

TEST_F(Trees, ChanceSucceedsAsOftenAsItsProbability) {
  run("sequence = [{ chance = { probability = 0.25 } }, 'count']");
  step(1000);
  EXPECT_NEAR(static_cast<double>(counts.size()), 250, 50);
}

TEST_F(Trees, EachUseOfALeafOrTreeHasItsOwnParametersAndMemory) {
  run("sequence = [{ tree = 'U' }, { count = { by = 10 } }, { tree = 'U' }]\n[trees.U]\ncount = {}");
  step(2);
  EXPECT_THAT(counts, ::testing::ElementsAre(101, 110, 101, 102, 120, 102));
}

TEST_F(AiLives, BlackboardIsEmptyAtActivationAndCanBeWrittenAtOnce) {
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
  const Actor second = wake();
  EXPECT_EQ(second.index(), first.index());
  EXPECT_EQ(ai().blackboard(second.id()).size(), 0U);
  EXPECT_FALSE(board.set(kOrders, 8));
  EXPECT_FALSE(ai().blackboard(first.id()).set(kOrders, 8));
  step();
  EXPECT_THAT(counts, ::testing::ElementsAre(7, -1));
}

TEST_F(AiLives, BlackboardKeepsTypesApartAndHasALimit) {
  const Blackboard board = ai().blackboard(run("a = {}").id());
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

TEST_F(AiLives, IsSetReadsAFlagThatTheRulesWrite) {
  const Actor bot = run("sequence = [{ is_set = { key = 'alarm' } }, 'a']");
  EXPECT_EQ(next(), "");
  ai().blackboard(bot.id()).set(BlackboardKey<bool>("alarm"), true);
  EXPECT_EQ(next(), "+a");
  ai().blackboard(bot.id()).set(BlackboardKey<bool>("alarm"), false);
  EXPECT_EQ(next(), "-a");
}

TEST_F(AiLives, SleepStopsTheTreeAndNothingCarriesOver) {
  const Actor first = run("sequence = [{ cooldown = 'count', seconds = 99 }, 'a']");
  EXPECT_EQ(next(2), "+a a");
  ASSERT_TRUE(ai().set_paused(first.id(), true));
  first.deactivate();
  const Actor second = wake();
  EXPECT_EQ(next(), "-a +a");
  EXPECT_THAT(counts, ::testing::ElementsAre(101, 101));
  second.deactivate();
  EXPECT_EQ(next(10), "-a");
}

TEST_F(AiLives, NoLeafIsTickedAfterOneEndsTheLife) {
  const Actor bot = run("parallel = ['a', { sequence = ['deactivate', 'b'] }, 'c']");
  EXPECT_EQ(next(3), "+a -a");
  EXPECT_FALSE(bot.active());
}

TEST_F(AiLives, ALeafMayWakeAndClearItsOwnPool) {
  int born = 0;
  rules.own.add("split", [&](Agent& agent) {
    if (born > 200) {
      EXPECT_TRUE(agent.world().clear(kBot));
    }
    for (int i = 0; i < 2 && agent.actor().active(); ++i) born += agent.world().activate(kBot) ? 1 : 0;
    return Status::running;
  });
  start("[pools.Bot]\nkind = 'ai'\nsize = 1\nmax = 1000\ntree = 'T'\n[trees.T]\nsplit = {}");
  wake();
  step(4);
  EXPECT_EQ(world().pool_stats(kBot)->active, 81U);
  step();
  EXPECT_EQ(world().pool_stats(kBot)->active, 0U);
}

TEST_F(AiLives, AnotherTreeStartsAfreshAndLastsForOneLife) {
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
  EXPECT_EQ(ai().tree(wake().id()), "T");
}

TEST_F(AiLives, APausedTreeGoesOnWhereItWas) {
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

TEST_F(AiLives, CallsSayWhatIsWrongWithAnIdOrAName) {
  const Actor bot = run("a = {}\n[trees.Boss]\nb = {}");
  EXPECT_THAT(ai().set_tree(bot.id(), "Bosss").error().message, ::testing::HasSubstr(R"(did you mean "Boss"?)"));
  EXPECT_EQ(ai().set_tree(wake(PoolId("Rock")).id(), "T").error().code, ErrorCode::invalid_argument);
  bot.deactivate();
  EXPECT_EQ(ai().set_paused(bot.id(), true).error().code, ErrorCode::stale_id);
  EXPECT_EQ(ai().tree(bot.id()), "");
  EXPECT_EQ(ai().doing({}), "");
}

TEST_F(AiLives, ARebuiltPoolKeepsItsTreeAndAnAddedOneCanBeGivenOne) {
  run("a = {}");
  EXPECT_EQ(next(), "+a");
  std::vector<PoolDesc> pools(2, *world().manifest().find_pool("Bot"));
  pools[0].size = 50;
  pools[1].name = "Late";
  ASSERT_TRUE(world().rebuild_pools(pools));
  const Actor late = wake(PoolId("Late"));
  EXPECT_EQ(next(), "-a");
  wake();
  ASSERT_TRUE(ai().set_tree(late.id(), "T"));
  EXPECT_EQ(next(), "+a +a");
}

}  // namespace
}  // namespace tidepool::testing
