// Joining a game that is under way.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class Joining : public Scenario {
 protected:
  /// 10,000 actors in the newcomer's view, while bullets recycle there and in the view of a client that is far away.
  void join_a_crowd(const LinkFaults& faults, int most_seconds) {
    Seat& resident = join();
    rig().player_of(resident).view_from(kFar);
    const Actor clock = spawn(flag, kFar);
    spawn_crowd(pawn, 10'000);
    int late_ticks = 0;
    rig().rules.ticking = [&] {
      late_ticks += resident->find(clock.id()) && resident->find(clock.id())->get(charge) != clock.get(charge) ? 1 : 0;
      clock.set(charge, static_cast<int>(world().tick() % 100));
      spawn_crowd(bullet, 6);
    };
    step(kSecond);

    Seat& newcomer = rig().dial(faults);
    const bool complete = rig().step_until([&] { return newcomer->complete_tick() > 0; }, most_seconds * kSecond);
    rig().rules.ticking = nullptr;
    ASSERT_TRUE(complete) << "it has " << newcomer->actors(pawn).size();
    EXPECT_TRUE(mirrors(newcomer, pawn));
    EXPECT_EQ(late_ticks, 0);
    EXPECT_GT(stats_of(bullet).recycled, 0U);
    ASSERT_TRUE(settle());
    EXPECT_TRUE(mirrors(newcomer, bullet));
    EXPECT_TRUE(heard_in_order(newcomer));
  }
};

TEST_F(Joining, GivesWhatActivatesAroundThatTickExactlyOnce) {
  Seat& seat = rig().dial(kSlowLink);
  for (int i = 0; i < kSecond; ++i) {
    spawn(pawn);
    step();
  }
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.count(EventKind::activate), std::size_t{kSecond});
  EXPECT_EQ(seat.count(EventKind::remove), 0U);
}

TEST_F(Joining, GivesTheCurrentValueOfWhatChangedAndFellStill) {
  const Actor actor = spawn(pawn);
  step();
  actor.set(health, 3);
  spawn(pawn).deactivate();
  step(kSecond);
  Seat& seat = join();
  EXPECT_TRUE(mirrors(seat, pawn));
  EXPECT_EQ(seat.story(actor.id()), "enter");
  EXPECT_EQ(seat.count(EventKind::activate), 1U);
  EXPECT_EQ(seat.heard.front().kind, EventKind::joined);
}

TEST_F(Joining, IsCompleteOnlyWhenNothingIsMissing) {
  spawn_crowd(pawn, 1000);
  for (int client = 0; client < 10; ++client) EXPECT_TRUE(mirrors(join(kBadLink), pawn));
}

TEST_F(Joining, TenThousandActorsOnASmallBudgetLeavesNoGhostOrGap) {
  config.settings.budget_bytes_per_second = 20'000;
  join_a_crowd({.delay = 50ms, .loss = 0.02}, 20);
}

TEST_F(Joining, TenThousandActorsOnALinkFarSlowerThanTheBudgetLeavesNoGhostOrGap) {
  join_a_crowd({.delay = 50ms, .bytes_per_second = 20'000}, 40);
}

TEST_F(Joining, ABusyCrowdOnALinkThatDropsTheEndOfEveryFrameStarvesNoArray) {
  const auto crowd = spawn_crowd(pawn, 10'000);
  rig().rules.ticking = [&] {
    Random& random = world().random();
    for (int i = 0; i < 100; ++i) crowd[random.below(10'000)].set(health, static_cast<int>(random.below(100)));
  };
  Seat& seat = rig().dial({.delay = 50ms, .bytes_per_second = 20'000});
  seat.keeps_heard = false;
  EXPECT_TRUE(rig().step_until([&] { return seat->complete_tick() > 0; }, 300 * kSecond));
}

TEST_F(Joining, TenThousandActorsThatActivateInOneCellInOneTickAllArrive) {
  Seat& seat = join(kBadLink);
  for (int i = 0; i < 10'000; ++i) spawn(pawn);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
  ASSERT_TRUE(world().clear(pawn));
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.count(EventKind::remove), 10'000U);
}

}  // namespace
}  // namespace tidepool::testing
