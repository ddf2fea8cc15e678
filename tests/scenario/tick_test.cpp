// What happens within the server's tick: lifespans, timers, observers and loops.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Lifespans = Scenario;
using Timers = Scenario;
using Observers = Scenario;
using Loops = Scenario;

TEST_F(Lifespans, StartAtActivationAndEndOnTheirTick) {
  step(7);
  const Actor shot = spawn(bullet);
  double age = 0;
  const auto deactivated = world().on_deactivate(bullet, [&](Actor actor) { age = actor.age(); });
  EXPECT_EQ(shot.lifespan(), 1);
  step(2 * kSecond);
  EXPECT_EQ(age, 1);
}

TEST_F(Lifespans, RestartWhenSet) {
  const Actor shot = spawn(bullet);
  step(20);
  shot.set_lifespan(1);
  step(kSecond);
  EXPECT_TRUE(shot.active());
  step();
  EXPECT_FALSE(shot.active());
}

TEST_F(Lifespans, OfZeroOrLessAreForEverAndForOneEntityOnly) {
  const PoolId pool = schema.pool("Spark", {.size = 1, .lifespan = 1});
  for (const double seconds : {0.0, -3.0}) {
    const Actor actor = spawn(pool);
    EXPECT_EQ(actor.lifespan(), 1);
    actor.set_lifespan(seconds);
    step(5 * kSecond);
    EXPECT_TRUE(actor.deactivate());
  }
  const Actor next = spawn(pool);
  step(kSecond + 1);
  EXPECT_FALSE(next.active());
}

TEST_F(Timers, FireOnceOnTheirTickHoweverFarAhead) {
  const Tick start = world().tick();
  std::vector<Tick> fired;
  for (const double seconds : {600.0, 0.1, 0.0, 0.11}) {
    ASSERT_TRUE(world().after(seconds, [&] { fired.push_back(world().tick() - start); }));
  }
  step(700 * kSecond);
  EXPECT_EQ(fired, (std::vector<Tick>{1, 3, 4, 18'000}));
}

TEST_F(Timers, FireAtTheDeadlineThatBothSidesCountDownTo) {
  Seat& seat = rig().dial();
  const Timestamp deadline = world().from_now(2);
  EXPECT_EQ(seat->seconds_until(deadline), 0);
  Timestamp fired;
  ASSERT_TRUE(world().after(2, [&] { fired = world().now(); }));
  spawn(pawn).set_velocity({1, 0, 0});
  step(kSecond / 2);
  EXPECT_DOUBLE_EQ(world().seconds_until(deadline), 1.5);
  EXPECT_NEAR(seat->seconds_until(deadline), 1.5, 0.1);
  step(2 * kSecond);
  EXPECT_EQ(fired, deadline);
  EXPECT_DOUBLE_EQ(world().seconds_until(deadline), -0.5);
}

TEST_F(Timers, DoNotFireOnceCancelledEvenInTheirOwnTick) {
  const Actor actor = spawn(pawn);
  TimerId doomed{};
  int fired = 0;
  const TimerId first = *world().after(1, [&] { EXPECT_TRUE(world().cancel(doomed) && actor.deactivate()); });
  doomed = *world().after(1, [&] { ++fired; });
  ASSERT_TRUE(actor.after(1, [&](Actor /*actor*/) { ++fired; }));
  step(2 * kSecond);
  EXPECT_EQ(fired, 0);
  ASSERT_TRUE(world().after(1, [] {}));
  EXPECT_FALSE(world().cancel(first) || world().cancel(doomed) || world().cancel(TimerId{}));
}

TEST_F(Timers, RunAfterPostedWorkJoinsAndTheRules) {
  std::string order;
  rig().rules.joining = [&](Player /*player*/) { order += "join "; };
  ASSERT_TRUE(world().after(0, [&] { order += "timer"; }));
  step();
  rig().rules.ticking = [&] { order += "rules "; };
  ASSERT_TRUE(world().add_player("bot"));
  ASSERT_TRUE(world().post([&](World& /*world*/) { order += "posted "; }));
  step();
  EXPECT_EQ(order, "posted join rules timer");
}

TEST_F(Timers, AndPostedWorkNeedACallback) {
  EXPECT_EQ(failure(world().after(1, nullptr)), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(world().post(nullptr)), ErrorCode::invalid_argument);
}

TEST_F(Observers, AreCalledFirstInFirstOutWithTheFieldsThatTheCallerSet) {
  std::string order;
  const auto activated =
      world().on_activate(pawn, [&](Actor actor) { order += "+" + std::to_string(actor.get(health)); });
  const auto deactivated =
      world().on_deactivate({}, [&](Actor actor) { order += "-" + std::to_string(actor.get(health)); });
  rig().rules.ticking = [&] {
    const Actor first = spawn(pawn);
    first.set(health, 1);
    spawn(pawn).set(health, 2);
    first.deactivate();
    EXPECT_EQ(order, "");
  };
  step();
  EXPECT_EQ(order, "+1+2-1");
}

TEST_F(Observers, MayActivateAndDeactivateWithoutNesting) {
  Seat& seat = join();
  std::string order;
  const auto split = world().on_deactivate(pawn, [&](Actor actor) {
    order += "(";
    spawn(flag, actor.position());
    order += ")";
  });
  const auto fizzle = world().on_activate(flag, [&](Actor actor) {
    order += "flag";
    actor.deactivate();
  });
  spawn(pawn).deactivate();
  step();
  EXPECT_EQ(order, "()flag");
  EXPECT_EQ(seat.count(EventKind::remove), 2U);
}

TEST_F(Observers, MayCancelAndSubscribeFromInsideACall) {
  int once_calls = 0, later_calls = 0;
  Subscription once, later;
  once = world().on_activate(pawn, [&](Actor /*actor*/) {
    once.cancel();
    later = world().on_activate(pawn, [&](Actor /*actor*/) { ++later_calls; });
    ++once_calls;
  });
  spawn_crowd(pawn, 3);
  step();
  EXPECT_EQ(once_calls, 1);
  EXPECT_EQ(later_calls, 2);
}

TEST_F(Loops, VisitOldestFirstAndSkipWhatTheyDeactivateOrActivate) {
  const auto actors = spawn_crowd(pawn, 4);
  std::vector<ActorId> visited;
  for (const Actor actor : world().actors(pawn)) {
    visited.push_back(actor.id());
    actor.deactivate();
    actors[1].deactivate();
    spawn_crowd(pawn, 50);
  }
  EXPECT_EQ(visited, (std::vector{actors[0].id(), actors[2].id(), actors[3].id()}));
}

TEST_F(Loops, MoveActorsByTheirVelocityFromTheNextTickAndOnlyWhileAwake) {
  const Actor first = *world().activate(flag, {.velocity = {30, 0, 0}});
  step(3);
  EXPECT_FLOAT_EQ(first.position().x, 2);
  first.deactivate();
  step();
  const Actor second = *world().activate(flag, {.velocity = {0, 30, 0}});
  step(3);
  EXPECT_LT(gap(second.position(), {0, 2, 0}), 1e-5F);
}

}  // namespace
}  // namespace tidepool::testing
