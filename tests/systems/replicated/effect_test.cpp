// Effects on the server and on the wire.
#include "tests/systems/replicated/fixture.hpp"

namespace tidepool::testing {
namespace {

using EffectWire = Replicated;

TEST_F(EffectWire, OneSpawnsWithItsPlaceRotationScaleOwnerAndReset) {
  Seat& seat = join(kBadLink);
  const Transform place{{3, 4, 5}, Quat::from_yaw(1), {2, 2, 2}};
  const Actor effect =
      *world().effects().spawn(spark, {.transform = place, .owner = seat->player_id(), .reset = true, .lifespan = 20});
  ASSERT_TRUE(settle());
  const ActorView view = *seat->find(effect.id());
  EXPECT_LE(gap(view.transform().position, place.position), kCentimetre);
  EXPECT_LE(angle_between(view.transform().rotation, place.rotation), degrees(1));
  EXPECT_EQ(view.transform().scale, place.scale);
  EXPECT_EQ(view.owner(), seat->player_id());
  EXPECT_TRUE(view.effect()->playing && view.effect()->reset);
  EXPECT_EQ(view.effect()->system, EffectSystem::niagara);
  EXPECT_EQ(view.effect()->length, 20);
}

TEST_F(EffectWire, OneThatIsLongOverDoesNotMakeItsNeighboursMissed) {
  config.settings.history = 0.5;
  Seat& seat = join();
  const Actor neighbour = spawn(flag);
  ASSERT_TRUE(world().effects().spawn(spark, {.transform = {.position = kNear}}));
  const Actor elsewhere = spawn(pawn, kFar);
  for (int tick = 0; tick < 3 * kSecond; ++tick) {
    elsewhere.set(health, tick);  // Records are dropped only while something changes.
    step();
  }
  rig().player_of(seat).view_from(kFar);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(neighbour.id()), "spawn remove:out_of_view");
}

TEST_F(EffectWire, SpawningSaysWhyItCannotAndTakesNoSlot) {
  Effects& effects = world().effects();
  const Actor actor = spawn(hero);
  const ItemId gun = *world().parts().add(actor.id(), {"Gun"});
  EXPECT_TRUE(mentions(effects.spawn(pawn).error().message, {"\"Pawn\" is not of effects"}));
  EXPECT_EQ(failure(effects.spawn(PoolId("None"))), ErrorCode::unknown_pool);
  EXPECT_EQ(failure(effects.spawn_attached(spark, {})), ErrorCode::stale_id);
  EXPECT_EQ(failure(effects.spawn_attached(spark, {.actor = spawn(hero).id(), .part = gun})), ErrorCode::stale_id);
  EXPECT_TRUE(
      mentions(effects.spawn_attached(spark, {.actor = actor.id(), .socket = "heed"}).error().message, {"\"head\""}));
  EXPECT_TRUE(mentions(effects.spawn_attached(spark, {actor.id(), gun, "head"}).error().message,
                       {"part \"Gun\" has no socket"}));
  EXPECT_EQ(stats_of(spark).activations, 0U);
}

TEST_F(EffectWire, AOneShotCostsItsActivationAndEndsWithNoMessage) {
  Seat& seat = join();
  const Actor effect = spawn(spark);
  EXPECT_LT(bytes_during(seat, 5), 40U);
  EXPECT_EQ(bytes_during(seat, kSecond - 7), 0U);
  EXPECT_EQ(seat.story(effect.id()), "spawn");
  EXPECT_EQ(bytes_during(seat, kSecond), 0U);
  EXPECT_EQ(seat.story(effect.id()), "spawn remove:expired");
  EXPECT_EQ(seat.heard.back().tick, seat.heard[seat.heard.size() - 2].tick + kSecond);
  EXPECT_EQ(stats_of(spark).active, 0U);
}

TEST_F(EffectWire, AOneShotsLifespanIsFixedAfterItsFirstTickButItCanEndEarly) {
  Seat& seat = join(kBadLink);
  const Actor effect = spawn(spark);
  EXPECT_TRUE(effect.set_lifespan(30));
  step(3 * kSecond);
  EXPECT_FALSE(effect.set_lifespan(0));
  EXPECT_EQ(effect.lifespan(), 30);
  effect.deactivate(game_cause(1));
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(effect.id()), "spawn remove:game");
}

TEST_F(EffectWire, AOneShotThatEndedWhileItsPacketWasLostIsStillSeenOnce) {
  Seat& seat = join(kSlowLink);
  spawn_crowd(spark, 3);
  ASSERT_TRUE(settle());
  seat.loses = everything;
  std::vector<ActorId> brief;
  for (int i = 0; i < 3; ++i) {
    brief.push_back(world().activate(spark, {.transform = {.position = kNear}, .lifespan = 0.03})->id());
    step(2);
  }
  seat.loses = {};
  ASSERT_TRUE(settle());
  for (const ActorId id : brief) EXPECT_EQ(seat.story(id), "spawn remove:expired");
}

TEST_F(EffectWire, ALateJoinerGetsRunningOnesWithTheirAgeAndNoneThatAreOver) {
  const Actor over = spawn(spark);
  const Actor running = *world().effects().spawn(spark, {.lifespan = 10});
  step(kSecond + 1);
  Seat& seat = join(kBadLink);
  const ActorView view = *seat->find(running.id());
  EXPECT_NEAR(view.effect()->age, static_cast<double>(seat->tick() - view.born().tick) / kSecond, 1e-9);
  EXPECT_GT(view.effect()->age, 1);
  step(11 * kSecond);
  EXPECT_EQ(seat.story(running.id()), "enter remove:expired");
  EXPECT_EQ(seat.story(over.id()), "");
}

TEST_F(EffectWire, AnUnplayedOneWaitsAndPlayStartsItAndItsLifespan) {
  Seat& seat = join(kBadLink);
  Effects& effects = world().effects();
  const Actor effect = *effects.spawn(spark, {.auto_activate = false, .lifespan = 5});
  step(10 * kSecond);
  EXPECT_FALSE(effects.playing(effect.id()));
  EXPECT_FALSE(seat->find(effect.id())->effect()->playing);
  double age_when_heard = -1;
  const auto played = seat->on_change(
      playing_field(spark), [&](ActorView view, bool /*was*/, bool /*now*/) { age_when_heard = view.effect()->age; });
  EXPECT_TRUE(effects.play(effect.id()));
  EXPECT_FALSE(effects.play(effect.id()));
  step(5 * kSecond);
  EXPECT_TRUE(effect.active());
  EXPECT_THAT(age_when_heard, ::testing::AllOf(::testing::Ge(0), ::testing::Lt(1)));
  step();
  EXPECT_FALSE(effect.active());
  ASSERT_TRUE(settle());
  EXPECT_FALSE(seat->find(effect.id()));
}

TEST_F(EffectWire, OneOnASocketTakesAnOffsetOrKeepsItsPlaceAndFollows) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero, {10, 0, 0});
  const EffectOptions options{.transform = {.position = {1, 0, 0}}, .lifespan = 0};
  const Actor offset = *world().effects().spawn_attached(spark, {.actor = actor.id(), .socket = "head"}, options);
  const Actor kept =
      *world().effects().spawn_attached(spark, {.actor = actor.id(), .socket = "head", .keep_world = true}, options);
  actor.set_position({20, 0, 0});
  ASSERT_TRUE(settle());
  EXPECT_EQ(offset.position(), (Vec3{21, 0, 2}));
  EXPECT_EQ(kept.position(), (Vec3{11, 0, 0}));
  EXPECT_TRUE(mirrors(seat, spark));
  EXPECT_EQ(seat->find(offset.id())->socket(), "head");
}

TEST_F(EffectWire, OneThatIsOutOfRangeIsNotSpawned) {
  const Actor actor = spawn(hero, {999, 0, 0});
  EXPECT_FALSE(world().effects().spawn(spark, {.transform = {.position = {1500, 0, 0}}}));
  EXPECT_FALSE(
      world().effects().spawn_attached(spark, {.actor = actor.id()}, {.transform = {.position = {1e6F, 0, 0}}}));
  EXPECT_EQ(stats_of(spark).activations, 0U);
  const auto over_the_edge =
      world().effects().spawn_attached(spark, {.actor = actor.id()}, {.transform = {.position = {3, 0, 0}}});
  EXPECT_EQ(over_the_edge->position(), (Vec3{1002, 0, 0}));
}

TEST_F(EffectWire, OneOnAPartsSocketIsPlacedThroughThePart) {
  Seat& seat = join(kBadLink);
  const Actor actor = spawn(hero, {10, 0, 0});
  const ItemId gun = *world().parts().add(actor.id(), {"Gun", "hand"});
  const Actor flash = *world().effects().spawn_attached(spark, {actor.id(), gun, "muzzle"}, {.lifespan = 0});
  ASSERT_TRUE(settle());
  EXPECT_EQ(flash.position(), (Vec3{10.5F, 1, 1}));
  EXPECT_TRUE(mirrors(seat, spark));
  EXPECT_EQ(seat->find(flash.id())->socket(), "muzzle");
  EXPECT_EQ(seat->find(flash.id())->effect()->part, gun);
}

TEST_F(EffectWire, AnAttachedOneEndsOrStaysBehindWhenItsParentOrPartGoes) {
  Seat& seat = join(kBadLink);
  for (const bool on_part : {false, true}) {
    const Actor actor = spawn(hero, {10, 0, 0});
    const ItemId gun = *world().parts().add(actor.id(), {"Gun", "hand"});
    EffectAnchor anchor{actor.id(), on_part ? gun : ItemId(), on_part ? "" : "hand"};
    const Actor ends = *world().effects().spawn_attached(spark, anchor, {.lifespan = 60});
    anchor.with_parent = WithParent::stay;
    const Actor stays = *world().effects().spawn_attached(spark, anchor, {.lifespan = 60});
    ASSERT_TRUE(settle());
    EXPECT_TRUE(on_part ? world().parts().remove(gun) : actor.deactivate());
    ASSERT_TRUE(settle());
    EXPECT_THAT(seat.story(ends.id()), ::testing::EndsWith("remove:parent_slept"));
    const ActorView view = *seat->find(stays.id());
    EXPECT_FALSE(view.attached() || view.effect()->part);
    EXPECT_LE(gap(view.transform().position, {10, 1, 1}), kCentimetre);
  }
}

TEST_F(EffectWire, AClientKeepsNoMoreOneShotsThanItsPagesHaveSlots) {
  Seat& seat = join(kBadLink);
  seat.keeps_heard = false;
  for (int tick = 0; tick < 20 * kSecond; ++tick) {
    spawn(spark);
    step();
  }
  step(3 * kSecond);
  EXPECT_THAT(seat->actors(spark), IsEmpty());
  EXPECT_LT(seat->stats().lives, 100U);
}

TEST_F(EffectWire, APoolCannotBecomeOneOfEffectsWhileTheGameRuns) {
  const auto rebuilt = world().rebuild_pools(std::array{PoolDesc{{.kind = PoolKind::effect, .size = 1}, "Bullet"}});
  EXPECT_TRUE(mentions(rebuilt.error().message, {"\"Bullet\" is of effects"}));
}

}  // namespace
}  // namespace tidepool::testing
