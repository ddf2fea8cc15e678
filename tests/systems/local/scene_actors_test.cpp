// Actors as objects of the engine.
#include "tests/systems/local/show.hpp"

namespace tidepool::testing {
namespace {

using SceneActors = Show;

TEST_F(SceneActors, AnActivationTakesAnObjectAndARemovalReturnsIt) {
  watch(kBadLink);
  std::vector<ActorId> heard;
  const auto shown = scene->on_show([&](const SceneObject& what) { heard.push_back(what.actor.id()); });
  const auto hidden = scene->on_hide([&](const SceneObject& what) {
    EXPECT_TRUE(engine.at(what.object).shown);
    heard.push_back(what.actor.id());
  });
  const Actor first = spawn(hero);
  spawn(bullet);
  frames(2 * kSecond);
  EXPECT_EQ(engine.calls(), "create1 place1 show1");
  EXPECT_EQ(object(first.id()).asset, "/Game/Hero");
  EXPECT_LE(gap(object(first.id()).placement.world.position, kNear), kCentimetre);
  const ActorId gone = first.id();
  first.deactivate();
  frames(2 * kSecond);
  const ActorId next = spawn(hero).id();
  frames(2 * kSecond);
  EXPECT_EQ(engine.calls(), "hide1 place1 show1");
  EXPECT_EQ(scene->object_of(gone), 0);
  EXPECT_EQ(heard, (std::vector{gone, gone, next}));
  EXPECT_EQ(scene->stats().missing, 0);
}

TEST_F(SceneActors, PoolsWarmFromTheManifestAFewAFrameSoAnEnemyCostsNoSpawn) {
  schema.pool("Twin", {.asset = "/Game/Hero", .size = 5});
  watch({}, {.warm_per_update = 2, .max_warm = 10});
  EXPECT_EQ(engine.objects.size(), 2);
  ASSERT_TRUE(scene->pools().declare("/Game/Aura", {.size = 1}));
  frames(kSecond);
  EXPECT_EQ(scene->pools().stats("/Game/Hero")->sleeping, 4 + 5);
  EXPECT_EQ(scene->pools().stats("/Game/Pawn")->sleeping, 10);
  EXPECT_EQ(scene->pools().stats("/Game/Hat")->sleeping, 3);
  EXPECT_EQ(scene->pools().stats("/Game/Aura")->sleeping, 1);
  spawn_crowd(hero, 9);
  frames();
  EXPECT_EQ(scene->pools().stats().active, 9);
  EXPECT_EQ(scene->pools().stats().created_late, 0);
}

TEST_F(SceneActors, WhatIsAttachedIsPlacedAfterItsParent) {
  watch();
  const Actor top = spawn(pawn), middle = spawn(pawn), root = spawn(pawn);
  frames();
  ASSERT_TRUE(top.attach(middle.id(), {.offset = {.position = {1, 0, 0}}}));
  ASSERT_TRUE(middle.attach(root.id(), {.socket = "hand"}));
  frames();
  EXPECT_EQ(object(middle.id()).parent, scene->object_of(root.id()));
  EXPECT_EQ(object(middle.id()).socket, "hand");
  engine.calls();
  root.set_position({0, 0, 0});
  frames();
  EXPECT_EQ(engine.calls(), "place3 place2 place1");
  EXPECT_LE(gap(object(top.id()).placement.world.position, {1, 1, 1}), 3 * kCentimetre);
  EXPECT_LE(gap(object(top.id()).placement.relative.position, {1, 0, 0}), kCentimetre);

  ASSERT_TRUE(middle.attach(root.id()));
  top.detach();
  frames();
  EXPECT_EQ(object(middle.id()).socket, "");
  EXPECT_EQ(object(top.id()).parent, 0);
}

TEST_F(SceneActors, ItPlacesThingsAtTheTickThatItIsGiven) {
  watch();
  const Actor runner = spawn(hero, {});
  runner.set_velocity({30, 0, 0});
  frames(10);
  const float now = object(runner.id()).placement.world.position.x;
  scene->update(rig().now(), static_cast<double>(seat->client.tick()) - 2.5);
  EXPECT_NEAR(object(runner.id()).placement.world.position.x, now - 2.5F, 2 * kCentimetre);
}

TEST_F(SceneActors, WithNoObjectAnActorGoesWithoutAndItsPartsAreStillPlaced) {
  engine.missing_asset = "/Game/Hero";
  const Actor actor = spawn(hero);
  const ItemId hat = wear(actor, {"Hat", "head"});
  watch();
  EXPECT_EQ(scene->object_of(actor.id()), 0);
  EXPECT_EQ(scene->stats().missing, 1);
  EXPECT_LE(gap(object(hat).placement.relative.position, kNear + Vec3{0, 0, 2}), kCentimetre);
}

TEST_F(SceneActors, ANewManifestChangesThePools) {
  watch(kBadLink, {});
  spawn(hero);
  const Actor old = spawn(pawn);
  frames(kSecond);
  ASSERT_TRUE(old.active());
  PoolDesc changed = *world().manifest().find_pool("Pawn");
  changed.asset = "/Game/NewPawn";
  changed.size = 2;
  ASSERT_TRUE(world().rebuild_pools(std::array{changed, PoolDesc{{.asset = "/Game/Crate", .size = 1}, "Crate"}}));
  const ActorId fresh = spawn(pawn).id(), crate = spawn(PoolId("Crate")).id();
  frames(63 * kSecond);
  EXPECT_EQ(object(fresh).asset, "/Game/NewPawn");
  EXPECT_EQ(object(crate).asset, "/Game/Crate");
  EXPECT_EQ(scene->pools().stats("/Game/Pawn")->destroyed, 16);
  EXPECT_EQ(scene->pools().stats().active, 3);
}

TEST_F(SceneActors, ADisconnectReturnsEverythingAndTheNextConnectionFindsThePoolsWarm) {
  const Actor actor = spawn(hero);
  ASSERT_TRUE(world().effects().spawn_attached(aura, {actor.id(), wear(actor, {"Gun", "hand"}), "muzzle"}));
  LocalPools pools(engine);
  for (int connection = 0; connection < 2; ++connection) {
    seat = &rig().dial(kBadLink);
    scene.emplace(seat->client, engine, pools, SceneOptions{.warm_per_update = 0});
    frames(3 * kSecond);
    EXPECT_EQ(pools.stats().active, 3);
    seat->client.disconnect();
    frames();
    EXPECT_EQ(pools.stats().active, 0);
    EXPECT_EQ(scene->stats().shown + scene->stats().waiting, 0);
  }
  EXPECT_EQ(pools.stats().created, 3);
  scene.reset();
}

TEST_F(SceneActors, ASceneThatEndsFirstLeavesTheEngineNothing) {
  const Actor actor = spawn(hero);
  wear(actor, {"Hat", "head"});
  ASSERT_TRUE(spawn(pawn).attach(actor.id()));
  watch();
  EXPECT_EQ(engine.alive(), 3);
  scene.reset();
  spawn(hero);
  step();
  EXPECT_EQ(engine.alive(), 0);
}

TEST_F(SceneActors, TheEngineMayUseASceneThatIsBeingDestroyed) {
  watch();
  const ActorId id = spawn(hero).id();
  frames();
  Scene& going = *scene;
  int calls = 0;
  engine.meanwhile = [&](std::string_view /*call*/, EngineObject /*object*/) {
    EXPECT_EQ(going.object_of(id), 0U);
    EXPECT_FALSE(going.play(spark));
    ++calls;
  };
  scene.reset();
  engine.meanwhile = {};
  EXPECT_EQ(calls, 2);
  EXPECT_EQ(engine.alive(), 0U);
}

}  // namespace
}  // namespace tidepool::testing
