// What a client hears of an entity: its order, its cause, and that nothing outlives it.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Lifecycle = Scenario;
using ReusedSlot = Scenario;
using ShortLivedActors = Scenario;

TEST_F(Lifecycle, IsActivateThenChangesThenRemoveWithTheLastState) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  actor.set(health, 80);
  step();
  EXPECT_EQ(seat->find(actor.id())->get(health), 80);
  actor.set(health, 40);
  step();
  int last = -1;
  const auto removed = seat->on_remove(pawn, [&](ActorView view, Cause /*cause*/) { last = view.get(health); });
  actor.set(health, 0);
  actor.deactivate(game_cause(3));
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(actor.id()), "spawn health=40 health=0 remove:game");
  EXPECT_EQ(seat.heard.back().cause, game_cause(3));
  EXPECT_EQ(last, 0);
}

TEST_F(Lifecycle, ActivateTellsComingIntoViewFromSpawningAndGivesTheAge) {
  Seat& seat = join();
  const Actor old = spawn(pawn, kFar);
  step(2 * kSecond);
  old.set_position(kNear);
  const Actor young = spawn(pawn);
  step();
  EXPECT_EQ(seat.story(old.id()), "enter");
  EXPECT_DOUBLE_EQ(seat->find(old.id())->age(), 2);
  EXPECT_EQ(seat.story(young.id()), "spawn");
  EXPECT_DOUBLE_EQ(seat->find(young.id())->age(), 0);
}

TEST_F(Lifecycle, RemoveSaysWhy) {
  const PoolId single = schema.pool("Single", {.size = 1, .max = 1, .when_full = WhenFull::recycle});
  Seat& seat = join();
  const Actor expiring = spawn(bullet), recycled = spawn(single), leaving = spawn(pawn), staying = spawn(pawn);
  step();
  spawn(single);
  leaving.set_position(kFar);
  step(2 * kSecond);
  seat->disconnect();
  step();
  EXPECT_EQ(seat.story(expiring.id()), "spawn remove:expired");
  EXPECT_EQ(seat.story(recycled.id()), "spawn remove:recycled");
  EXPECT_EQ(seat.story(leaving.id()), "spawn remove:out_of_view");
  EXPECT_EQ(seat.story(staying.id()), "spawn remove:disconnected");
  EXPECT_EQ(seat.heard.back().kind, EventKind::disconnected);
}

TEST_F(Lifecycle, APoolOfOneReusedInOneTickRemovesAndThenActivates) {
  Seat& seat = join();
  const Actor first = spawn(flag);
  step();
  seat.heard.clear();
  first.deactivate();
  const Actor second = spawn(flag);
  step();
  EXPECT_EQ(second.index(), first.index());
  EXPECT_EQ(second.id().generation(), first.id().generation() + 1);
  EXPECT_EQ(seat.story(first.id()), "remove:released");
  EXPECT_EQ(seat.story(second.id()), "spawn");
  EXPECT_EQ(seat.heard.front().id, first.id());
}

TEST_F(Lifecycle, TwoEntitiesOfASlotNeverOverlapOrMixOnABadLink) {
  Seat& seat = join(kBadLink);
  const auto unmixed = seat->on_remove(flag, [&](ActorView view, Cause cause) {
    EXPECT_EQ(view.get(charge), static_cast<int>(view.id().generation() % 100));
    EXPECT_EQ(cause, Cause::released);
  });
  for (int entity = 0; entity < 300; ++entity) {
    const Actor actor = spawn(flag, anywhere());
    step(entity % 4);
    actor.set(charge, static_cast<int>(actor.id().generation() % 100));
    actor.deactivate();
  }
  ASSERT_TRUE(settle());
  EXPECT_TRUE(heard_in_order(seat));
  EXPECT_GT(seat.count(EventKind::remove), 100U);
  EXPECT_TRUE(seat->actors(flag).empty());
}

TEST_F(Lifecycle, AnUpdateDelayedUntilItsSlotIsReusedIsDiscarded) {
  Seat& seat = join();
  const Actor first = spawn(flag);
  ASSERT_TRUE(settle());
  first.set(charge, 99);
  const auto late = rig().step_and_withhold(seat);
  first.deactivate();
  const Actor second = spawn(flag);
  ASSERT_TRUE(settle());
  rig().deliver(seat, late);
  step(5);
  EXPECT_EQ(seat.story(first.id()), "spawn charge=99 remove:released");
  EXPECT_EQ(seat.story(second.id()), "spawn");
  EXPECT_EQ(seat->find(second.id())->get(charge), 7);
}

TEST_F(Lifecycle, CallbacksSeeEverythingThatThePollBrought) {
  Seat& seat = join();
  const Actor first = spawn(pawn), second = spawn(pawn, -kNear);
  first.set(target, second.id());
  second.set(target, first.id());
  int resolved = 0;
  const auto activated =
      seat->on_activate(pawn, [&](ActorView view) { resolved += seat->find(view.get(target)) ? 1 : 0; });
  step();
  EXPECT_EQ(resolved, 2);
}

TEST_F(Lifecycle, AClientMayDisconnectFromInsideACallback) {
  Seat& seat = join();
  const auto activated = seat->on_activate(pawn, [&](ActorView /*view*/) { seat->disconnect(); });
  spawn_crowd(pawn, 3);
  step(3);
  EXPECT_EQ(seat.count(EventKind::activate), 3U);
  EXPECT_EQ(seat.count(EventKind::remove), 3U);
  EXPECT_EQ(seat.count(EventKind::disconnected), 1U);
}

TEST_F(ReusedSlot, CarriesNothingOver) {
  Seat& owner = join();
  Seat& other = join();
  const Actor first = spawn(flag, kNear, owner->player_id());
  const Actor child = spawn_on(first);
  ASSERT_TRUE(first.attach(spawn(pawn).id()));
  first.set(charge, 50);
  first.set_team(2);
  first.set_visibility(Visibility::team);
  first.hide_from(other->player_id());
  first.set_transform({.rotation = Quat::from_yaw(1), .scale = {2, 2, 2}});
  first.set_velocity({1, 0, 0});
  first.set_lifespan(1);
  bool fired = false;
  ASSERT_TRUE(first.after(0.5, [&](Actor /*actor*/) { fired = true; }));
  step(3);
  first.deactivate();
  step();
  const Actor second = spawn(flag, {});
  step(2 * kSecond);

  EXPECT_FALSE(fired || child.active() || second.parent());
  EXPECT_EQ(second.team(), 0);
  for (Seat* seat : {&owner, &other}) {
    const auto view = seat->client.find(second.id());
    ASSERT_TRUE(view);
    EXPECT_EQ(view->get(charge), 7);
    EXPECT_FALSE(view->owner() || view->attached());
    EXPECT_EQ(view->transform(), Transform{});
  }
}

TEST_F(ReusedSlot, EachOfTwoSuccessiveEntitiesCarriesItsOwner) {
  Seat& seat = join();
  std::vector<PlayerId> owners;
  const auto activated = seat->on_activate(flag, [&](ActorView view) { owners.push_back(view.owner()); });
  for (int entity = 0; entity < 2; ++entity) {
    const Actor actor = spawn(flag, kNear, seat->player_id());
    step();
    actor.deactivate();
  }
  EXPECT_EQ(owners, std::vector(2, seat->player_id()));
}

TEST_F(ReusedSlot, HasNoSampleBetweenItsPlaceAndThatOfTheEntityBefore) {
  Seat& seat = join();
  const Actor first = spawn(flag, {90, 0, 0});
  step(5);
  first.deactivate();
  const Actor second = spawn(flag, {});
  step();
  for (int quarters = 0; quarters < 20; ++quarters) {
    const double tick = static_cast<double>(seat->tick()) - quarters / 4.0;
    EXPECT_EQ(seat->find(second.id())->transform_at(tick).position, Vec3{});
  }
}

TEST_F(ShortLivedActors, AreSeenEvenWithinOneTick) {
  Seat& seat = join();
  std::vector<int> charges;
  const auto activated = seat->on_activate(flag, [&](ActorView view) { charges.push_back(view.get(charge)); });
  for (int entity = 1; entity <= 3; ++entity) {
    const Actor actor = spawn(flag);
    actor.set(charge, entity);
    actor.deactivate();
  }
  step();
  EXPECT_EQ(charges, (std::vector{1, 2, 3}));
  EXPECT_EQ(seat.count(EventKind::remove), 3U);
  EXPECT_TRUE(heard_in_order(seat));
}

TEST_F(ShortLivedActors, AreSeenThoughEveryPacketOfTheirTimeWasLost) {
  Seat& seat = join(kSlowLink);
  ASSERT_TRUE(settle());
  seat.loses = everything;
  const Actor actor = spawn(pawn);
  step(2);
  actor.deactivate();
  step();
  seat.loses = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(actor.id()), "spawn remove:released");
}

TEST_F(ShortLivedActors, AreNotSeenOnceTheUpdateIsTooLate) {
  Seat& hasty = join();
  Seat& patient = join({}, {.short_life_limit = 2500ms});
  hasty.loses = patient.loses = everything;
  const Actor actor = spawn(pawn);
  actor.deactivate();
  step(kSecond);
  hasty.loses = patient.loses = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_EQ(hasty.story(actor.id()), "");
  EXPECT_EQ(patient.story(actor.id()), "spawn remove:released");
}

TEST_F(ShortLivedActors, AreNotSeenByWhoeverLooksAfterwards) {
  Seat& seat = join();
  const Actor actor = spawn(pawn, kFar);
  step();
  actor.deactivate();
  step();
  rig().player_of(seat).view_from(kFar);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(actor.id()), "");
}

}  // namespace
}  // namespace tidepool::testing
