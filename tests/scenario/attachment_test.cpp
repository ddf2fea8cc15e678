// Actors that follow other actors.
#include "tests/scenario/game.hpp"
#include "tests/systems/local/fake_engine.hpp"

namespace tidepool::testing {
namespace {

using Attachment = Scenario;

TEST_F(Attachment, FollowsTheSocketOfATurnedAndScaledParent) {
  Seat& seat = join();
  const Actor parent = spawn(pawn);
  const Actor child = spawn_on(parent, {.socket = "hand", .offset = {.position = {1, 0, 0}}});
  step();
  parent.set_transform({{20, 0, 0}, Quat::from_yaw(degrees(90)), {2, 2, 2}});
  step();
  const ActorView view = *seat->find(child.id());
  EXPECT_LT(gap(child.position(), {18, 2, 2}), 1e-4F);
  EXPECT_LE(gap(view.transform().position, {18, 2, 2}), kCentimetre);
  EXPECT_EQ(view.transform().scale, (Vec3{2, 2, 2}));
  EXPECT_EQ(view.socket(), "hand");
  EXPECT_EQ(view.parent()->id(), parent.id());
}

TEST_F(Attachment, ChainsArriveParentsFirstAndGoWithTheirRoot) {
  Seat& seat = join();
  const auto chain = spawn_crowd(part, Actor::kMaxAttachDepth + 1);
  for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
    ASSERT_TRUE(chain[i].attach(chain[i + 1].id(), {.offset = {.position = {0, 0, 1}}}));
  }
  seat.heard.clear();
  step();
  ASSERT_EQ(seat.heard.size(), chain.size());
  for (std::size_t i = 0; i < chain.size(); ++i) EXPECT_EQ(seat.heard[i].id, chain[chain.size() - 1 - i].id());
  EXPECT_TRUE(mirrors(seat, part));
  chain.back().deactivate();
  step();
  EXPECT_EQ(seat.story(chain.front().id()), "spawn remove:parent_slept");
  EXPECT_TRUE(seat->actors(part).empty());
}

TEST_F(Attachment, RefusesUnknownSocketsCyclesAndChainsThatAreTooDeep) {
  const Actor root = spawn(pawn);
  Actor leaf = root;
  for (int depth = 0; depth < Actor::kMaxAttachDepth; ++depth) leaf = spawn_on(leaf);
  EXPECT_EQ(failure(spawn(part).attach(root.id(), {.socket = "tail"})), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(root.attach(root.id())), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(root.attach(leaf.id())), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(spawn(part).attach(leaf.id())), ErrorCode::invalid_argument);
  EXPECT_EQ(failure(root.attach(spawn(pawn).id())), ErrorCode::invalid_argument);
  EXPECT_FALSE(root.parent());
}

TEST_F(Attachment, CanKeepTheWorldTransformAndDetachesInPlace) {
  Seat& seat = join();
  const Actor parent = spawn(pawn), child = spawn(part, {-5, 3, 1});
  parent.set_rotation(Quat::from_yaw(degrees(90)));
  step();
  ASSERT_TRUE(child.attach(parent.id(), {.socket = "hand", .keep_world = true}));
  EXPECT_LT(gap(child.position(), {-5, 3, 1}), 1e-4F);
  parent.set_position(kNear + Vec3{0, 0, 4});
  step();
  EXPECT_TRUE(mirrors(seat, part));
  child.detach();
  parent.set_position(kFar);
  step();
  EXPECT_LT(gap(child.position(), {-5, 3, 5}), 1e-4F);
  EXPECT_TRUE(mirrors(seat, part));
  EXPECT_EQ(seat.story(child.id()), "spawn $parent=set $socket=1 $parent=null $socket=0");
}

TEST_F(Attachment, KeepsItsPlaceUnderAParentOfAnyScale) {
  config.manifest.bounds = {{-40, -40, -5}, {40, 40, 10}};
  Seat& early = join();
  constexpr Vec3 kPlace{2.4F, 0.5F, 1.234F};
  for (const Vec3 scale :
       {Vec3{0.01F, 0.01F, 0.01F}, Vec3{100, 100, 100}, Vec3{2000, -30, 0.0001F}, Vec3{1.5F, 1, 1}}) {
    const Actor parent = *world().activate(pawn, {.transform = {.scale = scale}});
    const Actor child = spawn(part, kPlace);
    step();
    ASSERT_TRUE(child.attach(parent.id(), {.keep_world = true}));
    step();
    EXPECT_LT(gap(child.position(), kPlace), 1e-4F) << scale.x;
    EXPECT_LE(gap(early->find(child.id())->position(), kPlace), kCentimetre) << scale.x;
    EXPECT_LE(gap(join()->find(child.id())->position(), kPlace), kCentimetre) << scale.x;
    EXPECT_EQ(early->find(child.id())->velocity(), Vec3{}) << scale.x;
  }
}

TEST_F(Attachment, StaysPreciseWhileAnAncestorGrows) {
  Seat& seat = join();
  const Actor root = spawn(pawn, {});
  const Actor tip = spawn_on(spawn_on(root), {.offset = {.position = {0.0149F, 0, 0}}});
  tip.set_velocity({0, 0.01F, 0});
  for (int size = 1; size <= 400; size += 7) {
    root.set_transform({.scale = Vec3{1, 1, 1} * static_cast<float>(size)});
    step();
    ASSERT_LE(gap(seat->find(tip.id())->position(), tip.position()), kCentimetre) << size;
  }
}

TEST_F(Attachment, DoesNotKeepItsPlaceUnderAParentWithNoSize) {
  const Actor flat = *world().activate(pawn, {.transform = {.scale = {1, 1, 0}}});
  const Actor child = spawn(part, {1, 2, 3});
  EXPECT_EQ(failure(child.attach(flat.id(), {.keep_world = true})), ErrorCode::invalid_argument);
  EXPECT_FALSE(child.parent());
  EXPECT_EQ(child.position(), (Vec3{1, 2, 3}));
}

TEST_F(Attachment, OnTheRenderTimelineAParentChangesWhenItsTickIsDrawn) {
  Seat& seat = join(kSlowLink, {.delivery = Delivery::on_render_time});
  const Actor parent = spawn(pawn, {}), child = spawn(part, {2.9F, 0, 0});
  rig().play(1, 60);
  const Tick tick = world().tick();
  ASSERT_TRUE(child.attach(parent.id(), {.socket = "hand"}));
  int frames_ahead = 0;
  rig().play(1, 60, [&] {
    if (seat->render_time() > static_cast<double>(tick - 1)) return;
    frames_ahead += seat->tick() >= tick ? 1 : 0;
    const ActorView view = *seat->find(child.id());
    EXPECT_FALSE(view.attached() || view.parent() || !view.socket().empty());
  });
  EXPECT_GT(frames_ahead, 0);
  EXPECT_EQ(seat->find(child.id())->socket(), "hand");
}

TEST_F(Attachment, AnEngineThatAttachesItsOwnObjectsDrawsNoJump) {
  const PoolId crate = schema.pool("Crate", {.asset = "/Game/Crate", .size = 2});
  for (const Delivery delivery : {Delivery::on_arrival, Delivery::on_render_time}) {
    restart(1);
    Seat& seat = join(kSlowLink, {.delivery = delivery, .min_delay = 200ms});
    FakeEngine engine;
    Scene scene(seat.client, engine);
    const Actor small = *world().activate(pawn, {.transform = {.scale = {0.5F, 0.5F, 0.5F}}});
    const Actor other = spawn(pawn, {0, 7, 0}), child = spawn(crate, {2.9F, 0, 0});
    rig().play(1, 60, [&] { scene.update(rig().now()); });
    const auto watch = [&] {
      scene.update(rig().now());
      const FakeObject& object = engine.at(scene.object_of(child.id()));
      const Transform above = object.parent != 0 ? engine.at(object.parent).placement.world : Transform();
      const Transform drawn = compose(above, object.placement.relative);
      EXPECT_LE(gap(drawn.position, {2.9F, 0, 0}), kCentimetre);
      EXPECT_LE(gap(drawn.scale, {1, 1, 1}), 1e-4F);
    };
    for (const Actor& parent : {small, other, small}) {
      ASSERT_TRUE(child.attach(parent.id(), {.keep_world = true}));
      rig().play(0.5, 60, watch);
      EXPECT_EQ(engine.at(scene.object_of(child.id())).parent, scene.object_of(parent.id()));
    }
    child.detach();
    rig().play(0.5, 60, watch);
  }
}

TEST_F(Attachment, WhatThePredictedPawnDropsStaysInItsHandUntilThatTickIsDrawn) {
  schema.movement(move, {}, [](PawnStep& own, const Move& input) { own.position.x += 9 * input.x * own.dt(); });
  Seat& seat = join(kSlowLink, {.min_delay = 200ms});
  const Actor body = spawn(pawn, {});
  ASSERT_TRUE(rig().player_of(seat).possess(body));
  const Actor held = spawn_on(body, {.socket = "hand"});
  rig().play(2, 60, [&] { ASSERT_TRUE(seat->control(move, {.x = 1})); });
  const Tick tick = world().tick();
  held.detach();
  int frames_ahead = 0;
  Vec3 drawn = seat->find(held.id())->render_transform().position;
  rig().play(1, 60, [&] {
    ASSERT_TRUE(seat->control(move, {.x = 1}));
    const Vec3 before = std::exchange(drawn, seat->find(held.id())->render_transform().position);
    EXPECT_LT(gap(drawn, before), 0.5F);
    if (seat->render_time() >= static_cast<double>(tick)) return;
    frames_ahead += seat->tick() >= tick ? 1 : 0;
    const Vec3 hand = seat->pawn()->render_transform().position + Vec3{0, 1, 1};
    EXPECT_LE(gap(drawn, hand), kCentimetre);
  });
  EXPECT_GT(frames_ahead, 0);
  EXPECT_LE(gap(drawn, held.position()), kCentimetre);
}

TEST_F(Attachment, StaysWhereItWasUntilItsNewParentHasCome) {
  Seat& seat = join(kSlowLink);
  const Actor child = spawn(part);
  child.show_to(seat->player_id());
  ASSERT_TRUE(settle());
  const Actor parent = spawn(pawn, kNear + Vec3{1, 0, 0});
  rig().step_and_withhold(seat);
  ASSERT_TRUE(child.attach(parent.id(), {.keep_world = true}));
  ASSERT_TRUE(rig().step_until([&] { return seat->find(child.id())->attached(); }));
  ASSERT_FALSE(seat->find(parent.id()));
  EXPECT_LE(gap(seat->find(child.id())->position(), kNear), kCentimetre);
}

TEST_F(Attachment, EndsWithTheParentOrStaysBehindAsAsked) {
  Seat& seat = join();
  const Actor parent = spawn(pawn);
  const Actor worn = spawn_on(parent), held = spawn_on(parent, {.socket = "hand", .with_parent = WithParent::stay});
  step();
  Vec3 last;
  const auto removed =
      seat->on_remove(part, [&](ActorView view, Cause /*cause*/) { last = view.transform().position; });
  parent.deactivate();
  step();
  EXPECT_EQ(seat.story(worn.id()), "spawn remove:parent_slept");
  EXPECT_LE(gap(last, kNear), kCentimetre);
  EXPECT_EQ(seat.story(held.id()), "spawn $parent=null $socket=0");
  EXPECT_EQ(held.position(), (kNear + Vec3{0, 1, 1}));
  EXPECT_TRUE(mirrors(seat, part));
}

TEST_F(Attachment, ComesAndGoesWithTheParentsPlaceInView) {
  Seat& seat = join();
  const Actor parent = spawn(pawn, kFar);
  const Actor tip = spawn_on(spawn_on(parent));
  for (const Vec3 place : {kFar, kNear, -kNear, kFar}) {
    parent.set_position(place);
    step();
  }
  EXPECT_EQ(seat.story(tip.id()), "enter remove:out_of_view");
}

TEST_F(Attachment, HidingAPawnWithPartsRemovesEachKnownThingOnceAndNoUnknownOne) {
  Seat& seat = join(kBadLink);
  const Actor parent = spawn(pawn), unseen = spawn(pawn, kFar);
  const Actor hat = spawn_on(parent), gun = spawn_on(parent);
  ASSERT_TRUE(settle());
  parent.set_visibility(Visibility::hidden);
  unseen.deactivate();
  ASSERT_TRUE(settle());
  for (const Actor& actor : {parent, hat, gun}) EXPECT_TRUE(seat.story(actor.id()).ends_with("remove:out_of_view"));
  EXPECT_EQ(seat.count(EventKind::remove), 3U);
}

TEST_F(Attachment, IsNeverSeenMoreWidelyThanItsParent) {
  Seat& seat = join();
  rig().player_of(seat).set_team(1);
  const Actor parent = spawn(pawn);
  parent.set_visibility(Visibility::hidden);
  for (const Visibility visibility : {Visibility::always, Visibility::others, Visibility::team, Visibility::owner}) {
    const Actor child = spawn_on(parent);
    child.set_visibility(visibility);
    if (visibility != Visibility::others) child.set_owner(seat->player_id());
    step();
    EXPECT_EQ(seat.story(child.id()), "") << to_string(visibility);
  }
  parent.set_team(2);
  parent.set_visibility(Visibility::team);
  step();
  EXPECT_TRUE(seat->actors(part).empty());
  parent.show_to(seat->player_id());
  step();
  EXPECT_EQ(seat->actors(part).size(), 4U);
}

}  // namespace
}  // namespace tidepool::testing
