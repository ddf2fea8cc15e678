// What goes first when a client's budget is short, and the lower rate of far cells.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class Budget : public Scenario {
 protected:
  /// Actors within 5 m of `centre`.
  std::vector<Actor> spawn_knot(PoolId pool, Vec3 centre, int count) {
    std::vector<Actor> actors;
    while (std::ssize(actors) < count) actors.push_back(spawn(pool, centre + anywhere() * 0.05F));
    return actors;
  }
  void jostle_in_each_tick(std::vector<PoolId> pools) {
    rig().rules.ticking = [this, all = std::move(pools)] {
      for (const PoolId pool : all) {
        for (const Actor actor : world().actors(pool)) actor.set_position(actor.position() + anywhere() * 0.002F);
      }
    };
  }
  /// For each group, the most ticks by which the client is behind on one of its actors during ten seconds.
  std::vector<Tick> worst_lags(Seat& seat, const std::vector<std::vector<Actor>>& groups) {
    std::vector<Tick> worst(groups.size());
    for (int i = 0; i < 10 * kSecond; ++i) {
      step();
      for (std::size_t group = 0; group < groups.size(); ++group) {
        for (const Actor& actor : groups[group])
          worst[group] = std::max(worst[group], world().tick() - 1 - seat->find(actor.id())->confirmed_tick());
      }
    }
    return worst;
  }
};
using FarCells = Budget;

TEST_F(Budget, IsNeverExceededByMuch) {
  config.settings.congestion_control = false;
  config.settings.budget_bytes_per_second = 10'000;
  for (const LinkFaults& faults : {LinkFaults{}, kBadLink}) {
    restart(1);
    Seat& seat = join(faults);
    const auto actors = spawn_crowd(pawn, 500);
    rig().rules.ticking = [&] {
      for (const Actor& actor : actors) actor.set(health, static_cast<int>(world().random().below(101)));
    };
    std::uint64_t total = 0;
    for (int second = 0; second < 10; ++second) {
      const std::uint64_t bytes = bytes_during(seat, kSecond);
      EXPECT_LT(bytes, 14'000U);
      total += bytes;
    }
    EXPECT_NEAR(static_cast<double>(total), 100'000, 5000);
    rig().rules.ticking = nullptr;
    ASSERT_TRUE(settle());
    EXPECT_TRUE(mirrors(seat, pawn));
  }
}

TEST_F(Budget, GoesToHigherPrioritiesFirstAndStarvesNothing) {
  config.settings.budget_bytes_per_second = 10'000;
  const std::array pools{schema.pool("Low", {.size = 200, .priority = Priority::low}), pawn,
                         schema.pool("High", {.size = 200, .priority = Priority::high})};
  Seat& seat = join();
  for (const PoolId pool : pools) spawn_crowd(pool, 200);
  ASSERT_TRUE(settle());
  rig().rules.ticking = [&] {
    for (const PoolId pool : pools) {
      for (const Actor actor : world().actors(pool)) actor.set_position(actor.position() + anywhere() * 0.002F);
    }
  };
  std::array<Tick, 3> worst_lag{};
  for (int i = 0; i < 20 * kSecond; ++i) {
    step();
    for (std::size_t p = 0; p < pools.size(); ++p) {
      for (const ActorView view : seat->actors(pools[p])) {
        worst_lag[p] = std::max(worst_lag[p], world().tick() - view.confirmed_tick());
      }
    }
  }
  EXPECT_LT(worst_lag[0], 10 * kSecond);
  EXPECT_LT(worst_lag[1], worst_lag[0]);
  EXPECT_LT(worst_lag[2], worst_lag[1]);
  EXPECT_EQ(seat.count(EventKind::remove), 0U);
}

TEST_F(Budget, DoesNotMakeALostChangeWaitAsLongAgain) {
  config.settings.congestion_control = false;
  config.settings.budget_bytes_per_second = 10'000;
  const PoolId low = schema.pool("Low", {.size = 1, .priority = Priority::low});
  const auto level = schema.field<int>(low, "level");
  // Returns how many ticks a change takes to arrive, if the packets of one of those ticks are lost.
  const auto ticks_to_arrive = [&](int lost_tick) {
    restart(1);
    Seat& seat = join();
    const Actor quiet = spawn(low, {});
    spawn_crowd(pawn, 500);
    EXPECT_TRUE(settle());
    jostle_in_each_tick({pawn});
    step(2 * kSecond);
    quiet.set(level, 1);
    int ticks = 1;
    seat.loses = [&](auto /*packet*/) { return ticks == lost_tick; };
    for (step(); seat->find(quiet.id())->get(level) == 0 && ticks < 20 * kSecond; step()) ++ticks;
    seat.loses = {};
    return ticks;
  };
  const int first_try = ticks_to_arrive(0), second_try = ticks_to_arrive(first_try);
  ASSERT_GT(first_try, 20);
  EXPECT_GT(second_try, first_try);
  EXPECT_LT(second_try, first_try + 10);
}

TEST_F(Budget, ThatIsAlwaysSpentStillLetsAClientFinishJoiningAndForget) {
  config.settings.budget_bytes_per_second = 10'000;
  const auto actors = spawn_crowd(pawn, 500);
  rig().rules.ticking = [&] {
    for (const Actor& actor : actors) actor.set(health, static_cast<int>(world().random().below(101)));
  };
  Seat& seat = rig().dial(kSlowLink);
  ASSERT_TRUE(rig().step_until([&] { return seat->complete_tick() > 0; }, 5 * kSecond));
  actors[0].set_position(kFar);
  EXPECT_TRUE(rig().step_until([&] { return !seat->find(actors[0].id()); }, 5 * kSecond));
}

TEST_F(Budget, GoesToNearCellsBeforeFarOnes) {
  config.settings.budget_bytes_per_second = 10'000;
  Seat& seat = join();
  const auto close = spawn_knot(pawn, {15, 15, 0}, 300), distant = spawn_knot(pawn, {-85, 15, 0}, 300);
  ASSERT_TRUE(settle());
  jostle_in_each_tick({pawn});
  const std::vector<Tick> lags = worst_lags(seat, {close, distant});
  EXPECT_LT(3 * lags[0], 2 * lags[1]);
  EXPECT_LT(lags[1], 3 * kSecond);
}

TEST_F(Budget, KeepsThePlayersOwnPawnFreshAmongHigherPriorities) {
  config.settings.budget_bytes_per_second = 10'000;
  const PoolId urgent = schema.pool("Urgent", {.size = 1000, .priority = Priority::high});
  Seat& seat = join();
  const Actor body = spawn(pawn, kNear, seat->player_id());
  ASSERT_TRUE(rig().player_of(seat).possess(body));
  const auto others = spawn_crowd(urgent, 1000);
  ASSERT_TRUE(settle());
  jostle_in_each_tick({pawn, urgent});
  const std::vector<Tick> lags = worst_lags(seat, {{body}, others});
  EXPECT_LE(lags[0], 1);
  EXPECT_GT(lags[1], kSecond / 2);
}

TEST_F(Budget, DoesNotStopTheSegmentsOfActorsThatNeedNoUpdate) {
  config.settings.budget_bytes_per_second = 10'000;
  const PoolId busy = schema.pool("Busy", {.size = 1000, .priority = Priority::low});
  Seat& seat = join();
  spawn_crowd(busy, 1000);
  const Actor glider = spawn(pawn);
  ASSERT_TRUE(settle());
  glider.set_velocity({1, 0, 0});
  jostle_in_each_tick({busy});
  step(kSecond);
  EXPECT_LT(worst_lags(seat, {{glider}})[0], kSecond / 2);
}

TEST_F(FarCells, ComeAtTheirIntervalForFewerBytesWhileNearOnesComeAtOnce) {
  std::vector<std::uint64_t> bytes;
  for (const float distance : {0.0F, 60.0F}) {
    config.settings.far_distance = distance;
    config.settings.far_interval = 0.5;
    restart(1);
    Seat& seat = join();
    const auto close = spawn_knot(pawn, {15, 15, 0}, 20), distant = spawn_knot(pawn, {-85, 15, 0}, 200);
    ASSERT_TRUE(settle());
    jostle_in_each_tick({pawn});
    EXPECT_EQ(worst_lags(seat, {close, distant}), (std::vector<Tick>{0, distance > 0 ? kSecond / 2 - 1 : 0}));
    bytes.push_back(bytes_during(seat, 2 * kSecond));
    rig().rules.ticking = nullptr;
    ASSERT_TRUE(settle());
    EXPECT_TRUE(mirrors(seat, pawn));
  }
  EXPECT_LT(2 * bytes[1], bytes[0]);
}

TEST_F(FarCells, StillTellOfEachEntityInOrderOnABadLink) {
  config.settings.far_distance = 40;
  Seat& seat = join(kBadLink);
  spawn_crowd(pawn, 400);
  jostle_in_each_tick({pawn});
  for (int i = 0; i < 5 * kSecond; ++i) {
    spawn(bullet, anywhere());
    step();
  }
  rig().rules.ticking = nullptr;
  step(kSecond);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
  EXPECT_TRUE(mirrors(seat, bullet));
  EXPECT_TRUE(heard_in_order(seat));
}

}  // namespace
}  // namespace tidepool::testing
