// Effects on a client: the server's, and purely local ones.
#include <iostream>
#include <unordered_map>

#include "tests/systems/local/show.hpp"

namespace tidepool::testing {
namespace {

class SceneEffects : public Show {
 protected:
  ActorId flash(const EffectOptions& options = {.transform = {kNear}}) {
    return world().effects().spawn(spark, options)->id();
  }
};

TEST_F(SceneEffects, AOneShotPlaysInPlaceAndEndsByItself) {
  watch(kBadLink);
  const ActorId id = flash({.transform = {kNear, Quat::from_yaw(1), {2, 2, 2}}});
  frames(kSecond / 2);
  EXPECT_EQ(engine.calls(), "create1 place1 show1 play1");
  EXPECT_EQ(object(id).effect_system, EffectSystem::niagara);
  EXPECT_EQ(object(id).placement.world.scale, (Vec3{2, 2, 2}));
  EXPECT_NEAR(yaw_of(object(id).placement.world.rotation), 1, degrees(1));
  frames(2 * kSecond);
  EXPECT_EQ(engine.calls(), "hide1");
}

TEST_F(SceneEffects, ALateJoinerPlaysRunningOnesAtTheirAgeAndNoneThatAreOver) {
  flash();
  const ActorId running = flash({.transform = {kNear}, .lifespan = 10});
  step(2 * kSecond);
  watch(kSlowLink);
  EXPECT_EQ(scene->stats().effects_played, 1);
  EXPECT_NEAR(*object(running).played_at, world().find(running)->age(), 0.15);
}

TEST_F(SceneEffects, ResetRewindsTheReusedInstanceFirst) {
  watch(kBadLink);
  flash();
  frames(3 * kSecond);
  engine.calls();
  flash({.reset = true});
  frames(kSecond / 2);
  EXPECT_EQ(engine.calls(), "place1 rewind1 show1 play1");
}

TEST_F(SceneEffects, AnUnplayedOneWaitsForPlay) {
  watch(kBadLink);
  const ActorId id = flash({.auto_activate = false});
  frames(3 * kSecond);
  EXPECT_EQ(engine.calls(), "create1 place1 show1");
  world().effects().play(id);
  frames(kSecond / 2);
  EXPECT_LT(*object(id).played_at, 0.5);
  frames(2 * kSecond);
  EXPECT_EQ(engine.calls(), "play1 hide1");
}

TEST_F(SceneEffects, ItAttachesToASocketOfAnActorOrOfAPart) {
  watch(kBadLink);
  const Actor actor = spawn(hero);
  const ItemId gun = wear(actor, {"Gun", "hand"});
  const ActorId halo = world().effects().spawn_attached(aura, {.actor = actor.id(), .socket = "head"})->id();
  const ActorId smoke =
      world().effects().spawn_attached(aura, {actor.id(), gun, "muzzle", false, WithParent::stay})->id();
  frames(2 * kSecond);
  EXPECT_EQ(object(halo).parent, scene->object_of(actor.id()));
  EXPECT_EQ(object(halo).socket, "head");
  EXPECT_EQ(object(smoke).parent, scene->object_of(gun));
  EXPECT_EQ(object(smoke).socket, "muzzle");
  actor.deactivate();
  frames(2 * kSecond);
  EXPECT_EQ(scene->object_of(halo), 0);
  EXPECT_EQ(object(smoke).parent, 0);
  EXPECT_LE(gap(object(smoke).placement.world.position, kNear + Vec3{3, 1, 1}), 3 * kCentimetre);
  EXPECT_EQ(scene->stats().effects_played, 2);
}

TEST_F(SceneEffects, OneThatArrivesBeforeItsParentIsShownOnceWhenTheParentComes) {
  const PoolId glow = schema.pool("Glow", {.kind = PoolKind::effect, .asset = "/Game/Glow", .priority = Priority::low});
  watch();
  wear(spawn(hero), {});
  spawn(glow);
  frames(kSecond);
  std::optional<Actor> late;
  ItemId gun;
  ActorId id;
  const auto parent = withhold([&] { late = spawn(hero); });
  const auto anchor = withhold([&] { gun = wear(*late, {"Gun", "hand"}); });
  const auto effect = withhold([&] { id = world().effects().spawn_attached(glow, {late->id(), gun, "muzzle"})->id(); });
  int shown = 0;
  const auto heard = scene->on_show([&](const SceneObject& what) { shown += what.actor.id() == id ? 1 : 0; });
  for (const auto& packets : {effect, parent}) {
    rig().deliver(*seat, packets);
    frames(2);
    EXPECT_TRUE(seat->client.find(id));
    EXPECT_EQ(scene->object_of(id), 0);
    EXPECT_EQ(scene->stats().waiting, 1);
  }
  rig().deliver(*seat, anchor);
  frames();
  EXPECT_EQ(object(id).parent, scene->object_of(gun));
  EXPECT_TRUE(object(id).played_at);
  reopen();
  frames(2 * kSecond);
  EXPECT_EQ(shown, 1);
}

TEST_F(SceneEffects, BackInViewAOneShotDoesNotPlayAgainAndALastingOneGoesOn) {
  watch(kBadLink);
  const ActorId once = flash({.transform = {kNear}, .lifespan = 20}), lasting = spawn(aura).id();
  for (const Vec3 place : {kNear, kFar, kNear}) {
    rig().player_of(*seat).view_from(place);
    frames(2 * kSecond);
  }
  EXPECT_EQ(seat->story(once), "spawn remove:out_of_view enter");
  EXPECT_EQ(scene->object_of(once), 0);
  EXPECT_GE(*object(lasting).played_at, 4);
  EXPECT_EQ(scene->stats().effects_played, 3);
}

TEST_F(SceneEffects, ALocalOnePlaysFromTheSamePoolAndEndsByItself) {
  watch();
  flash();
  frames(2 * kSecond);
  engine.calls();
  const LocalEffectId id = *scene->play(spark, {.transform = {{1, 2, 3}}, .reset = true});
  EXPECT_EQ(engine.calls(), "place1 rewind1 show1 play1");
  EXPECT_EQ(object(id).placement.world.position, (Vec3{1, 2, 3}));
  frames(kSecond);
  EXPECT_EQ(engine.calls(), "");
  seat->client.disconnect();
  frames();
  EXPECT_EQ(engine.calls(), "hide1");
  EXPECT_FALSE(scene->stop(id));

  const LocalEffectId endless = *scene->play("/Game/Aura");
  frames(5 * kSecond);
  EXPECT_TRUE(scene->stop(endless));
  EXPECT_EQ(scene->stats().local_effects, 0);
}

TEST_F(SceneEffects, ALocalOneFollowsItsSocketAndEndsOrStaysWithItsParent) {
  const Actor actor = spawn(hero);
  const ItemId gun = wear(actor, {"Gun", "hand"});
  watch();
  const LocalEffectId ends = *scene->play(aura, {.parent = actor.id(), .socket = "head"});
  const LocalEffectId stays = *scene->play(aura, {{{1, 0, 0}}, actor.id(), gun, "muzzle", WithParent::stay});
  actor.set_position({});
  frames();
  EXPECT_EQ(object(stays).parent, scene->object_of(gun));
  actor.deactivate();
  frames(2);
  EXPECT_EQ(scene->object_of(ends), 0);
  EXPECT_LE(gap(object(stays).placement.world.position, {4, 1, 1}), 3 * kCentimetre);
}

TEST_F(SceneEffects, MistakesWithLocalOnesAreNamed) {
  const ActorId id = spawn(hero).id();
  watch({}, {.max_local_effects = 1});
  ASSERT_TRUE(scene->pools().declare("/Game/Dust"));
  EXPECT_TRUE(mentions(scene->play("/Game/Dust").error().message, {"needs a lifespan"}));
  EXPECT_TRUE(mentions(scene->play("/Game/Sprak").error().message, {"did you mean \"/Game/Spark\""}));
  EXPECT_TRUE(
      mentions(scene->play(spark, {.parent = id, .socket = "haed"}).error().message, {"did you mean \"head\""}));
  EXPECT_EQ(failure(scene->play(hero)), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(scene->play(spark, {.lifespan = NAN})), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(scene->play(spark, {.parent = ActorId(id.bits() + 1)})), ErrorCode::stale_id);
  EXPECT_EQ(failure(scene->play(spark, {.parent = id, .part = ItemId(1)})), ErrorCode::stale_id);
  EXPECT_FALSE(scene->stop(LocalEffectId{id.bits()}));
  EXPECT_TRUE(scene->play("/Game/Dust", {.lifespan = 1}));
  EXPECT_EQ(failure(scene->play(spark)), ErrorCode::limit_reached);
}

TEST_F(SceneEffects, OfFiftyThousandOverALossyLinkNonePlaysTwiceAndNearlyAllPlay) {
  watch({.delay = 75ms, .loss = 0.05}, {});
  seat->keeps_heard = engine.logs = false;
  std::unordered_map<ActorId, int> plays;
  std::size_t in_time = 0;
  const auto heard = scene->on_show([&](const SceneObject& what) {
    const std::optional<double> age = engine.at(what.object).played_at;
    if (!age) return;
    ++plays[what.actor.id()];
    if (what.actor.active() && *age < 1) ++in_time;
  });
  std::size_t spawned = 0;
  while (spawned <= 50'000) {
    for (auto burst = static_cast<int>(world().random().between(0, 40)); burst > 0; --burst, ++spawned) {
      flash({.transform = {anywhere()}});
    }
    frames();
  }
  frames(3 * kSecond);

  const LocalPoolStats pool = *scene->pools().stats("/Game/Spark");
  std::cout << spawned << " spawned, " << plays.size() << " played, " << in_time << " before their end; "
            << pool.created << " instances created; at most " << pool.high_water
            << " alive together on the client, and " << stats_of(spark).high_water << " on the server\n";
  EXPECT_EQ(scene->stats().effects_played, plays.size());
  EXPECT_GE(in_time * 1000, spawned * 999);
  EXPECT_LE(pool.created, pool.high_water);
  EXPECT_LE(pool.created, stats_of(spark).high_water);
  EXPECT_EQ(pool.active, 0);
}

}  // namespace
}  // namespace tidepool::testing
