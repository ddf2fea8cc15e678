// What each kind of node does.
#include "tests/systems/ai/traced_trees.hpp"

namespace tidepool::testing {
namespace {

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

}  // namespace
}  // namespace tidepool::testing
