// The player's own pawn under the stock rules.
#include <set>

#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {
namespace {

using PawnPrediction = ShootingRange;

TEST_F(PawnPrediction, AnUnobstructedPawnAnswersInTheSameFrameAndIsCorrectedOnUnderOnePercentOfTicks) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    start(game(kStock), seed);
    Seat& seat = join(kBadLink);
    Random random(seed);
    Move input;
    Vec3 last = drawn(seat);
    int changes = 0, answered = 0;
    bool changed = false;
    const auto decide = [&] {
      changed = random.chance(3 * kFrame);
      const float heading = random.between(-kPi, kPi);
      if (changed) input = {std::cos(heading), std::sin(heading), {random.between(-3, 3)}};
      return input;
    };
    play(seat, 120, decide, [&] {
      const Vec3 step = drawn(seat) - std::exchange(last, drawn(seat));
      if (!changed) return;
      ++changes;
      const bool turned = std::abs(yaw_of(seat->pawn()->render_transform().rotation) - input.aim.radians) < 0.002;
      answered +=
          turned && length(step - Vec3{input.x, input.y, 0} * (kSpeed * kFrame)) < 0.2 * kSpeed * kFrame ? 1 : 0;
    });
    const ClientStats stats = seat->stats();
    std::cout << "answered " << answered << " of " << changes << " changes in their frame; " << stats.corrections
              << " corrections in " << stats.predicted_steps << " ticks\n";
    EXPECT_EQ(answered, changes);
    EXPECT_GT(stats.predicted_steps, 3600);
    EXPECT_LT(stats.corrections * 100, stats.predicted_steps);
  }
}

TEST_F(PawnPrediction, WallsJumpsAndAmmunitionArePredictedBitForBit) {
  start(game(kStock + R"(
[levels.Walled]
boxes = [{ min = [-40, -40, -2], max = [40, 40, -1] }, { min = [10, -40, -1], max = [11, 40, 3] }]
)"));
  Seat& seat = join(kBadLink);
  const std::uint64_t corrections = seat->stats().corrections;
  Random random(5);
  Move input;
  std::set<int> rounds;
  const auto decide = [&] {
    if (random.chance(4 * kFrame))
      input = {
          random.between(0, 1), random.between(-1, 1) - drawn(seat).y / 3, {}, random.chance(0.6), random.chance(0.3)};
    return input;
  };
  play(seat, 30, decide, [&] { rounds.insert(seat->predicted_pawn()->get(kAmmo)); });
  hold(seat, 2, {});
  EXPECT_EQ(seat->stats().corrections, corrections);
  EXPECT_EQ(seat->predicted_pawn()->position, pawn_of(seat).position());
  EXPECT_NEAR(drawn(seat).x, 9.5, 0.05);
  EXPECT_EQ(seat->predicted_pawn()->get(kAmmo), pawn_of(seat).get(kAmmo));
  EXPECT_EQ(rounds.size(), 13);
}

TEST_F(PawnPrediction, ACorrectionIsExactAtOnceAndDrawnSmoothly) {
  start(game(kStock));
  Seat& seat = join(kBadLink);
  const std::uint64_t corrections = seat->stats().corrections;
  const Actor pawn = pawn_of(seat);
  pawn.set_position({0, 1.2345678F, 0});
  pawn.set(kAmmo, 7);
  Vec3 last = drawn(seat);
  hold(seat, 2, {}, [&] {
    EXPECT_LT(length(drawn(seat) - std::exchange(last, drawn(seat))), 0.1);
    EXPECT_THAT(seat->predicted_pawn()->position.y, ::testing::AnyOf(0.0F, 1.2345678F));
  });
  EXPECT_EQ(drawn(seat), pawn.position());
  EXPECT_EQ(seat->predicted_pawn()->value("ammo"), Value(std::int64_t{7}));
  EXPECT_EQ(seat->stats().corrections, corrections + 1);
}

TEST_F(PawnPrediction, ATeleportOfTheOwnPawnIsNotSmoothed) {
  start(game(kStock));
  Seat& seat = join(kBadLink);
  pawn_of(seat).teleport({.position = {0, 2, 0}});
  std::set<float> seen;
  hold(seat, 1, {}, [&] { seen.insert(drawn(seat).y); });
  EXPECT_THAT(seen, ::testing::ElementsAre(0, 2));
}

TEST_F(PawnPrediction, ALaunchAndAChangeOfSpeedCostOneCorrectionEach) {
  start(game(kStock + kYard));
  Seat& seat = join(kSlowLink);
  const std::uint64_t corrections = seat->stats().corrections;
  const Actor pawn = pawn_of(seat);
  pawn.set_velocity({0, 0, 12});
  float highest = 0;
  hold(seat, 2, {.x = -1}, [&] { highest = std::max(highest, drawn(seat).z); });
  EXPECT_NEAR(highest, 3.6, 0.2);
  world().combat().set_speed_factor(pawn.id(), 1.5F);
  hold(seat, 1, {.x = -1});
  EXPECT_EQ(seat->predicted_pawn()->velocity.x, -1.5F * kSpeed);
  EXPECT_EQ(seat->stats().corrections, corrections + 2);
}

TEST_F(PawnPrediction, WhatIsAttachedToThePawnIsDrawnWithIt) {
  start(game(kStock));
  Seat& seat = join(kSlowLink);
  const Actor hat = spawn(kEnemy, {});
  ASSERT_TRUE(hat.attach(pawn_of(seat).id(), {.socket = "gun"}));
  hold(seat, 1, {.x = 1});
  EXPECT_NEAR(seat->find(hat.id())->render_transform().position.x, drawn(seat).x + 0.5, 0.001);
  EXPECT_GT(drawn(seat).x, seat->pawn()->transform_at(seat->render_time()).position.x + 1);
}

TEST_F(PawnPrediction, APawnThatRidesOrGetsNoInputIsDrawnAsAnyOtherActor) {
  start(game(kStock));
  Seat& seat = join(kSlowLink);
  const Actor cart = spawn(kEnemy, {});
  cart.set_velocity({0, 3, 0});
  ASSERT_TRUE(pawn_of(seat).attach(cart.id()));
  hold(seat, 1, {.x = 1});
  EXPECT_FALSE(seat->predicted_pawn());
  EXPECT_EQ(drawn(seat), seat->find(cart.id())->render_transform().position);
  pawn_of(seat).detach();
  hold(seat, 1, {.x = 1});
  EXPECT_TRUE(seat->predicted_pawn());
  watch(1.1);
  pawn_of(seat).set_position({1, 1, 0});
  watch(1);
  EXPECT_FALSE(seat->predicted_pawn());
  EXPECT_NEAR(length(drawn(seat) - Vec3{1, 1, 0}), 0, 0.02);
}

TEST_F(PawnPrediction, ANewPawnStartsAfresh) {
  start(game(kStock));
  Seat& seat = join(kBadLink);
  hold(seat, 3, {.x = 1, .fire = true});
  const ActorId next = world().combat().spawn_pawn(seat->player_id())->id();
  hold(seat, 1.5, {}, [&] {
    if (!seat->pawn() || seat->pawn()->id() != next) return;
    EXPECT_LT(drawn(seat).x, 2);
  });
  EXPECT_EQ(seat->predicted_pawn()->position, pawn_of(seat).position());
  EXPECT_EQ(seat->predicted_pawn()->get(kAmmo), pawn_of(seat).get(kAmmo));
}

TEST_F(PawnPrediction, WithNoReportFromTheServerThePawnStopsAfterASecondAndThenFindsItsPlace) {
  start(game(kStock));
  Seat& seat = join(kSlowLink);
  rig->set_faults(seat, kNoLink);
  hold(seat, 5, {.x = 1});
  EXPECT_NEAR(drawn(seat).x, 0.8 * kSpeed, 1);
  rig->set_faults(seat, kSlowLink);
  hold(seat, 3, {});
  EXPECT_EQ(drawn(seat), pawn_of(seat).position());
}

TEST_F(PawnPrediction, WhereTheMeshIsNotSentItWaitsForTheProgramsGeometry) {
  GameConfig config = game(kStock + kYard);
  config.levels[0].send_mesh = false;
  start(config);
  Seat& seat = join(kSlowLink);
  EXPECT_FALSE(seat->predicted_pawn());
  seat->set_geometry(*make_geometry(config.levels[0].mesh));
  hold(seat, 3, {.x = 1});
  EXPECT_EQ(seat->predicted_pawn()->position, pawn_of(seat).position());
  EXPECT_LE(seat->stats().corrections, 1);
}

TEST_F(PawnPrediction, ItIsStillCorrectedOnTheSmallestBudgetAndStateStillFlows) {
  GameConfig config = game(kStock);
  config.settings.budget_bytes_per_second = 1000;
  start(config);
  Seat& seat = join(kSlowLink);
  const Actor pawn = pawn_of(seat), enemy = spawn(kEnemy, {});
  rig->rules.ticking = [&] {
    pawn.set_position(pawn.position() + Vec3{0, 0.05F, 0});
    enemy.set(kHealth, static_cast<int>(world().tick()));
  };
  hold(seat, 10, {.x = 0.3F, .aim = {1}});
  EXPECT_NEAR(drawn(seat).y, pawn.position().y, 1.5);
  EXPECT_NEAR(seat->find(enemy.id())->get(kHealth), enemy.get(kHealth), 30);
}

TEST_F(PawnPrediction, AVelocityThatIsSetInEveryTickMovesThePawnInEveryTick) {
  for (const int tick_rate : {10, 30, 128}) {
    for (const std::string& level : {std::string(), kYard}) {
      GameConfig config = game(kStock + level);
      config.manifest.tick_rate = tick_rate;
      start(config);
      Seat& seat = join({});
      const Actor pawn = pawn_of(seat);
      int pushes = 2 * tick_rate;
      rig->rules.ticking = [&] {
        if (pushes-- > 0) pawn.set_velocity({-5, 0, 0});
      };
      hold(seat, 3, {});
      EXPECT_NEAR(pawn.position().x, -10, 0.001) << tick_rate;
      EXPECT_EQ(seat->predicted_pawn()->position, pawn.position());
    }
  }
}

TEST_F(PawnPrediction, SmallStepsAddUpAlikeOnBothSidesFarFromTheOrigin) {
  GameConfig config = game("[stock.movement]\nspeed = 0.05");
  config.manifest.tick_rate = 128;
  config.manifest.bounds = {{8900, -100, -20}, {9100, 100, 20}};
  config.combat.pawns->spawn_points[0].position.x = 9000;
  start(config);
  Seat& seat = join(kBadLink);
  const std::uint64_t corrections = seat->stats().corrections;
  hold(seat, 10, {.x = 1});
  hold(seat, 1, {});
  EXPECT_NEAR(pawn_of(seat).position().x, 9000.5, 0.02);
  EXPECT_EQ(seat->stats().corrections, corrections);
}

TEST_F(PawnPrediction, AnUnpossessedPawnIsDrawnBlendingToWhereTheServerHasIt) {
  for (const LinkFaults& link : {LinkFaults{}, kSlowLink, kBadLink}) {
    start(game(kStock));
    Seat& seat = join(link);
    hold(seat, 2, {.x = 1});
    const Actor pawn = pawn_of(seat);
    const auto drawn_x = [&] { return seat->find(pawn.id())->render_transform().position.x; };
    float last = drawn_x(), longest = 0;
    rig->player_of(seat).unpossess();
    hold(seat, 2, {.x = 1}, [&] { longest = std::max(longest, std::abs(drawn_x() - std::exchange(last, drawn_x()))); });
    EXPECT_LT(longest, 0.15);
    EXPECT_NEAR(drawn_x(), pawn.position().x, 0.02);
  }
}

}  // namespace
}  // namespace tidepool::testing
