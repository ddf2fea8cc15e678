// A reference gives that entity or null.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using References = Scenario;

TEST_F(References, ReadNullAndNeverTheSlotsNextOccupant) {
  Seat& seat = join();
  const Actor hunter = spawn(pawn), prey = spawn(flag);
  hunter.set(target, prey.id());
  step();
  EXPECT_EQ(seat->find(hunter.id())->get(target), prey.id());
  prey.deactivate();
  spawn(flag);
  EXPECT_EQ(hunter.get(target), ActorId());
  step();
  EXPECT_EQ(seat->find(hunter.id())->get(target), ActorId());
  EXPECT_EQ(seat.story(hunter.id()), "spawn target=null");
  EXPECT_EQ(join()->find(hunter.id())->get(target), ActorId());
}

TEST_F(References, ResolveWithOneNotificationEachTimeTheTargetComesIntoView) {
  Seat& seat = join();
  const Actor hunter = spawn(pawn), prey = spawn(flag, kFar);
  hunter.set(target, prey.id());
  for (const Vec3 place : {kFar, kNear, kFar, kNear}) {
    prey.set_position(place);
    ASSERT_TRUE(settle());
  }
  EXPECT_EQ(seat.story(hunter.id()), "spawn target=set target=null target=set");
}

TEST_F(References, APartThatArrivesBeforeItsParentResolvesWithOneNotification) {
  Seat& seat = join(kSlowLink);
  ASSERT_TRUE(settle());
  const Actor parent = spawn(pawn);
  const auto late = rig().step_and_withhold(seat);
  const Actor child = spawn_on(parent, {.socket = "hand"});
  child.show_to(seat->player_id());
  ASSERT_TRUE(rig().step_until([&] { return seat->find(child.id()).has_value(); }));
  ASSERT_FALSE(seat->find(parent.id()));
  EXPECT_TRUE(seat->find(child.id())->attached());
  EXPECT_FALSE(seat->find(child.id())->parent());

  rig().deliver(seat, late);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(child.id()), "spawn $parent=set");
  EXPECT_TRUE(mirrors(seat, part));
}

TEST_F(References, MayNameTheirOwnActor) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  actor.set(target, actor.id());
  step();
  EXPECT_EQ(seat->find(actor.id())->get(target), actor.id());
  actor.deactivate();
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(actor.id()), "spawn remove:released");
}

TEST_F(References, OfTheWorldAndOfPlayersResolveToo) {
  const auto prize = schema.world_field<ActorId>("prize");
  const auto quest = schema.player_field<ActorId>("quest", {.owner_only = true});
  Seat& seat = join();
  const Actor actor = spawn(flag, kFar);
  world().set(prize, actor.id());
  rig().player_of(seat).set(quest, actor.id());
  for (const Vec3 place : {kFar, kNear, kFar}) {
    actor.set_position(place);
    step();
    const ActorId expected = place == kNear ? actor.id() : ActorId();
    EXPECT_EQ(seat->get(prize), expected);
    EXPECT_EQ(seat->find(seat->player_id())->get(quest), expected);
  }
}

TEST_F(References, AViewKeptTooLongNeverReadsAnotherEntity) {
  Seat& seat = join();
  const Actor first = spawn(flag);
  step();
  const ActorView kept = *seat->find(first.id());
  first.deactivate();
  step(5);
  spawn(flag).set(charge, 42);
  step();
  EXPECT_FALSE(kept.active());
  EXPECT_EQ(kept.get(charge), 0);
  EXPECT_EQ(first.get(charge), 0);
}

}  // namespace
}  // namespace tidepool::testing
