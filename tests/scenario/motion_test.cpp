// Transforms across the wire: precision, recent ticks and extrapolation.
#include <limits>
#include <map>

#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class Precision : public Scenario {
 protected:
  /// Moves an actor along `path`, and checks a client's view of it at its confirmed tick after every step.
  void follow(const LinkFaults& faults, int ticks, const std::function<Transform(float seconds)>& path) {
    Seat& seat = join(faults);
    const Actor actor = spawn(pawn);
    actor.set_visibility(visibility);
    rig().player_of(seat).view_from(actor.id());
    std::map<Tick, Transform> truth;
    float worst_gap = 0, worst_angle = 0;
    int checked = 0;
    for (int i = 0; i < ticks; ++i) {
      actor.set_transform(path(static_cast<float>(i) / kSecond));
      truth[world().tick()] = actor.transform();
      step();
      const auto view = seat->find(actor.id());
      if (!view) continue;
      const Transform seen = view->transform_at(static_cast<double>(view->confirmed_tick()));
      const Transform& real = truth.at(view->confirmed_tick());
      worst_gap = std::max(worst_gap, gap(seen.position, real.position));
      worst_angle = std::max(worst_angle, angle_between(seen.rotation, real.rotation));
      ++checked;
    }
    EXPECT_GT(checked, ticks / 2);
    EXPECT_LE(worst_gap, config.manifest.position_precision);
    EXPECT_LE(worst_angle, config.manifest.rotation_precision);
    EXPECT_EQ(seat.count(EventKind::remove), 0U);
  }

  Visibility visibility = Visibility::distance;
};
using Motion = Scenario;

Transform tumbling(float t) {
  return {{900 * std::sin(t / 9), 20 * std::cos(t), 5 * std::sin(3 * t)}, Quat::from_euler(t, 0.7F * t, 1.9F * t)};
}

TEST_F(Precision, HoldsAtEveryConfirmedTickOfATumblingFlight) { follow({}, 900, tumbling); }

TEST_F(Precision, HoldsOnABadLink) { follow(kBadLink, 900, tumbling); }

TEST_F(Precision, HoldsWhenTheGameAsksForMore) {
  config.manifest.position_precision = 0.001F;
  config.manifest.rotation_precision = degrees(0.1F);
  follow({}, 600, tumbling);
}

TEST_F(Precision, HoldsAtAndAroundAQuarterTurnOfPitch) {
  for (const float pitch : {90.0F, -90.0F, 89.99F, 89.5F, 90.3F}) {
    SCOPED_TRACE(pitch);
    follow({}, 120, [&](float t) { return Transform{.rotation = Quat::from_euler(2 * t, degrees(pitch), 1 - t)}; });
  }
}

TEST_F(Precision, HoldsThroughTeleportsBetweenTheCornersOfTheWorld) {
  visibility = Visibility::always;
  follow(kBadLink, 300, [&](float /*t*/) {
    Random& random = world().random();
    const auto end = [&] { return random.chance(0.5) ? 1000.0F : -1000.0F; };
    return Transform{{end(), end(), end()}, Quat::from_axis_angle(normalized(anywhere()), random.between(-4, 4))};
  });
}

TEST_F(Precision, HoldsForADriftTooSlowToSeeInOneTick) {
  follow({}, 3000, [](float t) { return Transform{{t / 500, 0, 0}, Quat::from_yaw(t / 500)}; });
}

TEST_F(Motion, ScaleArrivesOnEachAxis) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  for (const Vec3 scale : {Vec3{2, 0.5F, -3}, Vec3{0, 1, 250.25F}}) {
    actor.set_transform({.scale = scale});
    step();
    EXPECT_EQ(seat->find(actor.id())->transform().scale, scale);
  }
}

TEST_F(Motion, OutsideTheWorldOrNotFiniteIsRejectedWhole) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Actor actor = spawn(pawn);
  EXPECT_FALSE(actor.set_position({1500, 0, 0}) || actor.set_rotation({0, 0, 0, 0}) || actor.set_velocity({nan, 0, 0}));
  for (const Transform& wrong : {Transform{{1500, 0, 0}, Quat::from_yaw(1)}, Transform{.position = {nan, 1, 1}},
                                 Transform{.rotation = {0, 0, 0, 0}}, Transform{.scale = {nan, 1, 1}}}) {
    EXPECT_FALSE(actor.set_transform(wrong) || actor.teleport(wrong) || actor.set_relative_transform(wrong));
  }
  EXPECT_FALSE(actor.attach(spawn(pawn).id(), {.offset = {.position = {1e6F, 0, 0}}}));
  EXPECT_EQ(actor.transform(), (Transform{.position = kNear}));
  EXPECT_EQ(world().stats().rejected_writes, 16U);
}

TEST_F(Motion, ByVelocityStopsAtTheEdgeAndIsNoError) {
  const Actor actor = spawn(pawn, {990, 0, 0});
  actor.set_velocity({300, 0, 0});
  step(kSecond);
  EXPECT_EQ(actor.position(), (Vec3{1000, 0, 0}));
  EXPECT_EQ(world().stats().rejected_writes, 0U);
}

TEST_F(Motion, ThatStopsReachesItsFinalPlaceAndFallsQuiet) {
  Seat& seat = join(kBadLink);
  const Actor walker = spawn(pawn), diver = spawn(pawn);
  walker.set_velocity({3, 1, 0});
  diver.set_velocity({0, 0, -800});
  step(2 * kSecond);
  walker.set_velocity({});
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
  EXPECT_LE(gap(seat->find(walker.id())->transform_at(1e9).position, walker.position()), kCentimetre);
}

TEST_F(Motion, OfRecentTicksIsKeptAndBlendedBetweenThem) {
  config.settings.teleport_distance = 0;
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  std::map<Tick, Vec3> truth;
  for (int i = 0; i < 60; ++i) {
    truth[world().tick()] = anywhere();
    actor.set_position(truth[world().tick()]);
    step();
  }
  const ActorView view = *seat->find(actor.id());
  for (Tick tick = seat->tick() - kSecond / 2; tick < seat->tick(); ++tick) {
    const auto at = static_cast<double>(tick);
    EXPECT_LE(gap(view.transform_at(at).position, truth[tick]), kCentimetre);
    EXPECT_LE(gap(view.transform_at(at + 0.5).position, lerp(truth[tick], truth[tick + 1], 0.5F)), kCentimetre);
  }
  EXPECT_EQ(view.transform_at(0), view.transform_at(static_cast<double>(seat->tick() - kSecond)));
}

TEST_F(Motion, AfterASilenceIsNotSpreadOverIt) {
  Seat& seat = join();
  const Actor actor = spawn(pawn);
  spawn(flag, kNear);
  spawn(part, -kNear);
  for (const Vec3 place : {-kNear, kNear, -kNear}) {
    ASSERT_TRUE(settle());
    const Vec3 was = actor.position();
    actor.set_position(place);
    step();
    EXPECT_LE(gap(seat->find(actor.id())->transform_at(static_cast<double>(seat->tick() - 1)).position, was),
              kCentimetre);
  }
}

TEST_F(Motion, OfRecentTicksSurvivesAttachingAndDetaching) {
  Seat& seat = join();
  const Actor carrier = spawn(pawn, -kNear), item = spawn(part);
  step(5);
  const auto lying = static_cast<double>(world().tick() - 1);
  ASSERT_TRUE(item.attach(carrier.id(), {.socket = "hand"}));
  const Vec3 in_hand = item.position();
  step(3);
  EXPECT_LE(gap(seat->find(item.id())->transform_at(lying).position, kNear), kCentimetre);
  item.detach();
  item.set_position({});
  step();
  EXPECT_LE(gap(seat->find(item.id())->transform_at(lying + 2).position, in_hand), kCentimetre);
}

TEST_F(Motion, OfRecentTicksSurvivesTheEndOfAMovingParent) {
  Seat& seat = join();
  const Actor carrier = *world().activate(pawn, {.velocity = {30, 0, 0}});
  const Actor item = spawn_on(carrier, {.socket = "hand", .with_parent = WithParent::stay});
  step(10);
  const auto carried = static_cast<double>(world().tick() - 1);
  const Vec3 in_hand = item.position();
  carrier.deactivate();
  step(3);
  const ActorView view = *seat->find(item.id());
  EXPECT_LE(gap(view.transform_at(carried - 2.5).position, in_hand - Vec3{2.5F, 0, 0}), kCentimetre);
  EXPECT_LE(gap(view.transform_at(carried + 0.5).position, in_hand), kCentimetre);
}

TEST_F(Motion, IsExtrapolatedOnlySoFarWhenPacketsStop) {
  Seat& seat = join({}, {.max_extrapolation = 200ms});
  const Actor actor = *world().activate(pawn, {.velocity = {10, 0, 0}});
  step(kSecond);
  const float confirmed_x = actor.position().x;
  seat.loses = everything;
  step(2 * kSecond);
  const ActorView view = *seat->find(actor.id());
  EXPECT_NEAR(view.velocity().x, 10, 0.01);
  EXPECT_NEAR(view.transform_at(static_cast<double>(world().tick())).position.x, confirmed_x + 2, 0.02);
}

}  // namespace
}  // namespace tidepool::testing
