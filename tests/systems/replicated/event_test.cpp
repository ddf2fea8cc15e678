// Events from the server.
#include <set>

#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using ServerEvents = Replicated;

Log counting(const std::string& name, int count) {
  Log lines;
  for (int i = 0; i < count; ++i) lines.push_back(name + " " + std::to_string(i));
  return lines;
}

TEST_F(ServerEvents, GoToOneClientToThoseWhoSeeAnActorOrToAll) {
  Seat& near = join(kBadLink);
  Seat& beside = join(kBadLink);
  Seat& far = join(kBadLink);
  rig().player_of(far).view_from(kFar);
  const Actor actor = spawn(pawn);
  actor.show_to(near->player_id());
  ASSERT_TRUE(settle());
  const std::array logs{&listen(near), &listen(beside), &listen(far)};
  ASSERT_TRUE(world().send(note, {1}) && rig().player_of(far).send(note, {2}) && actor.send(note, {3}));
  ASSERT_TRUE(actor.send_to(beside->player_id(), note, {4}) && actor.send_to(far->player_id(), note, {5}));
  step(5 * kSecond);
  EXPECT_THAT(*logs[0], ElementsAre("note 1", "note 3"));
  EXPECT_THAT(*logs[1], ElementsAre("note 1", "note 3", "note 4"));
  EXPECT_THAT(*logs[2], ElementsAre("note 1", "note 2"));
}

TEST_F(ServerEvents, ArriveTypedWithTheirActor) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  std::vector<Thing> plain;
  std::vector<ActorId> about;
  const auto one = seat->on_event(note, [&](const Thing& thing) { plain.push_back(thing); });
  const auto two = seat->on_event(blip, [&](ActorView view, const Thing& /*thing*/) { about.push_back(view.id()); });
  EXPECT_EQ(failure(world().send(note, {100'001, actor.id()})), ErrorCode::invalid_argument);
  ASSERT_TRUE(world().send(note, {100'000, actor.id()}) && actor.send(blip, {}) && world().send(blip, {}));
  step();
  EXPECT_THAT(plain, ElementsAre(Thing{100'000, actor.id()}));
  EXPECT_THAT(about, ElementsAre(actor.id(), ActorId()));
  EXPECT_EQ(world().stats().rejected_writes, 1U);
}

TEST_F(ServerEvents, SendingSaysWhyItCannot) {
  const Actor actor = spawn(pawn);
  EXPECT_EQ(failure(world().send(Schema().server_event<Thing>("other", members()), {})), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(world().send(Schema().server_event<Thing>("order", members()), {})), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(actor.send_to({}, note, {})), ErrorCode::stale_id);
  actor.deactivate();
  step();
  EXPECT_EQ(failure(actor.send(note, {})), ErrorCode::stale_id);
  for (std::size_t i = 0; i < World::kMaxEventsPerTick; ++i) ASSERT_TRUE(world().send(note, {}));
  EXPECT_EQ(failure(world().send(note, {})), ErrorCode::limit_reached);
}

TEST_F(ServerEvents, ReliableOnesArriveOnceEachInOrderOverABadLink) {
  Log& log = listen(join(kBadLink));
  for (int i = 0; i < 3000; ++i) {
    ASSERT_TRUE(world().send(note, {i}));
    if (i % 10 == 0 && i < 1000) step();
  }
  step(20 * kSecond);
  EXPECT_EQ(log, counting("note", 3000));
}

TEST_F(ServerEvents, UnreliableOnesArriveAtMostOnceAndLeaveTheLinkQuiet) {
  Log& log = listen(join({.delay = 40ms, .jitter = 30ms, .loss = 0.2, .duplication = 0.5, .reordering = 0.2}));
  for (int i = 0; i < 500; ++i) {
    ASSERT_TRUE(world().send(blip, {i}));
    step();
  }
  ASSERT_TRUE(settle());
  EXPECT_EQ(std::set(log.begin(), log.end()).size(), log.size());
  EXPECT_GT(log.size(), 350U);
  EXPECT_LT(log.size(), 500U);
}

TEST_F(ServerEvents, UnreliableOnesOverTheBudgetAreDroppedAndCountedAndStateGoesOn) {
  config.settings.budget_bytes_per_second = 3000;
  Seat& seat = join();
  Log& log = listen(seat);
  const Actor actor = spawn(pawn);
  for (int tick = 0; tick < kSecond; ++tick) {
    for (int i = 0; i < 100; ++i) ASSERT_TRUE(world().send(blip, {i}));
    step();
  }
  EXPECT_TRUE(seat->find(actor.id()));
  EXPECT_GT(log.size(), 100U);
  EXPECT_EQ(log.size() - 1 + world().stats().dropped_events, 3000U);
}

TEST_F(ServerEvents, AReliableOneWaitsForItsActorsActivationAndHoldsBackLaterOnes) {
  Seat& seat = join();
  Log& log = listen(seat);
  seat.loses = everything;
  const Actor actor = spawn(pawn);
  ASSERT_TRUE(world().send(note, {1}) && actor.send(note, {2}) && world().send(note, {3}));
  step(10);
  EXPECT_THAT(take(log), ElementsAre("note 1"));
  seat.loses = {};
  ASSERT_TRUE(settle());
  EXPECT_THAT(log, ElementsAre("+Pawn", "note 2", "note 3"));
}

TEST_F(ServerEvents, OneSentWithADeactivationComesBeforeTheRemoval) {
  Log& log = listen(join());
  const Actor actor = spawn(pawn);
  step();
  actor.deactivate();
  ASSERT_TRUE(actor.send(note, {1}) && actor.send(blip, {2}));
  step();
  EXPECT_THAT(log, ElementsAre("+Pawn", "note 1", "blip 2", "-Pawn"));
}

TEST_F(ServerEvents, NoneIsDeliveredToAnotherEntityOfItsSlotOrBeforeItsOwnActivation) {
  Seat& seat = join(kBadLink);
  int heard = 0;
  int after_their_actor = 0;
  std::set<ActorId> ever_active;
  std::set<ActorId> told;
  const auto activated = seat->on_activate(flag, [&](ActorView actor) {
    EXPECT_FALSE(told.contains(actor.id()));
    ever_active.insert(actor.id());
  });
  const auto noted = seat->on_event(note, [&](ActorView actor, const Thing& thing) {
    EXPECT_EQ(thing.value, heard++);
    EXPECT_EQ(actor.id(), thing.target);
    EXPECT_TRUE(!actor.active() || actor.get(charge) == thing.value % 100);
    after_their_actor += ever_active.contains(actor.id()) && !actor.active() ? 1 : 0;
    told.insert(actor.id());
  });
  for (int i = 0; i < 300; ++i) {
    const Actor actor = spawn(flag);
    actor.set(charge, i % 100);
    ASSERT_TRUE(actor.send(note, {i, actor.id()}));
    step(i % 7);
    actor.deactivate();
  }
  step(10 * kSecond);
  EXPECT_EQ(heard, 300);
  EXPECT_GT(after_their_actor, 10);
  EXPECT_LT(after_their_actor, 300);
}

TEST_F(ServerEvents, AnUnreliableOneAboutAnActorThatIsNotThereYetIsDropped) {
  Seat& seat = join(kSlowLink);
  Log& log = listen(seat);
  const Actor actor = spawn(pawn);
  (void)rig().step_and_withhold(seat);
  ASSERT_TRUE(actor.send(blip, {1}) && world().send(blip, {2}) && settle());
  EXPECT_THAT(log, ElementsAre("blip 2", "+Pawn"));
}

TEST_F(ServerEvents, StateNeverWaitsBehindAReliableOne) {
  Seat& seat = join({.delay = 20ms, .loss = 0.3});
  const Actor actor = spawn(pawn);
  int newest = 0;
  const auto noted = seat->on_event(note, [&](const Thing& thing) { newest = thing.value; });
  int ticks_ahead = 0;
  for (int i = 1; i <= 100; ++i) {
    ASSERT_TRUE(world().send(note, {i}));
    actor.set(health, i);
    step();
    const auto view = seat->find(actor.id());
    ticks_ahead += view && view->get(health) > newest ? 1 : 0;
  }
  EXPECT_GT(ticks_ahead, 20);
}

}  // namespace
}  // namespace tidepool::testing
