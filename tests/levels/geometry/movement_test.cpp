// The movement function by itself.
#include "tidepool/movement.hpp"

#include "tests/levels/geometry/brute_force.hpp"
#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {
namespace {

class Movement : public ::testing::Test {
 protected:
  Movement() { clear(); }

  /// Leaves a floor at height zero.
  void clear() {
    mesh = {};
    add_box(mesh, {0, 0, -1}, {200, 200, 2});
  }
  void stand(Vec3 feet) {
    geometry = *make_geometry(mesh);
    state = {.position = *find_room(feet, settings, *geometry)};
    run({}, 1);
  }
  /// Gives the number of steps that ended in the air.
  int run(const MoveInput& input, int steps) {
    int in_air = 0;
    for (int i = 0; i < steps; ++i) {
      state = step_movement(state, input, settings, geometry.get(), dt);
      in_air += state.grounded ? 0 : 1;
    }
    return in_air;
  }
  [[nodiscard]] bool holds_still(const MoveInput& input) {
    const MoveState was{state.position, {}, true};
    for (int i = 0; i < 20; ++i) {
      run(input, 1);
      if (state != was) return false;
    }
    return true;
  }
  [[nodiscard]] float feet() const { return state.position.z - settings.height / 2; }
  /// From X = 2 to 12.
  void add_slope(float angle) {
    const float rise = 10 * std::tan(degrees(angle));
    add_ramp(mesh, {7, 0, rise / 2}, {10, 100, rise});
  }

  LevelMesh mesh;
  std::shared_ptr<const LevelGeometry> geometry;
  MoveSettings settings;
  MoveState state;
  float dt = 1.0F / 30;
};

TEST_F(Movement, WalksOverSeamsAtOneHeightAndVelocity) {
  for (int i = 0; i < 20; ++i) add_box(mesh, {static_cast<float>(i), 0, 0.5F}, {1, 30, 1});
  stand({0, 0, 1});
  const float height = state.position.z;
  for (int i = 0; i < 90; ++i) {
    ASSERT_EQ(run({.x = 0.5F, .y = 0.25F}, 1), 0);
    ASSERT_EQ(state.position.z, height);
    ASSERT_EQ(state.velocity, (Vec3{3, 1.5F, 0}));
  }
  EXPECT_NEAR(state.position.x, 9, 1e-3);
}

TEST_F(Movement, WalksUpAndDownASlopeAndStandsOnIt) {
  for (const float angle : {5.0F, 30.0F, 45.0F}) {
    clear();
    add_slope(angle);
    stand({});
    EXPECT_EQ(run({.x = 1}, 45), 0) << angle;
    EXPECT_NEAR(state.position.x, 9, 0.01) << angle;
    EXPECT_TRUE(holds_still({})) << angle;
    EXPECT_EQ(run({.x = -1}, 45), 0) << angle;
    EXPECT_NEAR(feet(), 0, 0.001) << angle;
  }
}

TEST_F(Movement, CannotWalkOrJumpUpASteepSlope) {
  add_slope(55);
  stand({});
  EXPECT_EQ(run({.x = 1}, 30), 0);
  EXPECT_TRUE(holds_still({.x = 1}));
  EXPECT_EQ(run({.x = 0.6F, .y = 0.6F}, 30), 0);
  EXPECT_NEAR(state.position.y, 3.6, 0.01);
  for (int i = 0; i < 300; ++i) {
    run({.x = 1, .jump = true}, 1);
    ASSERT_LT(feet(), 1.3F);
  }
}

TEST_F(Movement, SlidesDownASteepSlope) {
  add_slope(55);
  stand({8, 0, 11});
  run({}, 90);
  EXPECT_NEAR(feet(), 0, 0.001);
  EXPECT_TRUE(holds_still({}));
}

TEST_F(Movement, TakesAStepUpToItsStepHeightAndNoHigher) {
  for (const float radius : {0.2F, 0.4F, 0.8F}) {
    for (const float speed : {0.5F, 6.0F, 30.0F}) {
      for (const float height : {0.1F, 0.4F, 0.43F}) {
        clear();
        add_box(mesh, {51, 0, height / 2}, {100, 20, height});
        settings = {.radius = radius, .speed = speed};
        stand({});
        EXPECT_EQ(run({.x = 1}, 90), 0);
        EXPECT_NEAR(feet(), height <= 0.4F ? height : 0, 0.001) << radius << ' ' << speed << ' ' << height;
      }
    }
  }
}

TEST_F(Movement, KeepsItsPaceUpAndDownStairs) {
  for (int i = 0; i < 20; ++i)
    add_box(mesh, {11 + 0.3F * static_cast<float>(i), 0, 0.1F + 0.2F * static_cast<float>(i)}, {20, 40, 0.2F});
  stand({});
  EXPECT_EQ(run({.x = 0.8F, .y = 0.3F}, 60), 0);
  EXPECT_NEAR(feet(), 4, 0.001);
  EXPECT_GT(state.position.x, 9);
  EXPECT_EQ(run({.x = -1}, 60), 0);
  EXPECT_NEAR(feet(), 0, 0.001);
}

TEST_F(Movement, SlidesAlongAWallOfManyPieces) {
  for (int i = 0; i < 20; ++i) add_box(mesh, {1, static_cast<float>(i), 2}, {0.1F, 1, 4});
  stand({});
  EXPECT_EQ(run({.x = 0.8F, .y = 0.5F}, 90), 0);
  EXPECT_NEAR(state.position.x, 0.55, 0.001);
  EXPECT_NEAR(state.position.y, 9, 0.01);
  EXPECT_TRUE(holds_still({.x = 1}));
}

TEST_F(Movement, ComesToRestInACornerOfAnyAngle) {
  for (const float half : {10.0F, 30.0F, 45.0F, 60.0F, 80.0F}) {
    for (const float turn : {0.0F, 0.4F, 2.0F}) {
      clear();
      const Quat whole = Quat::from_yaw(turn);
      for (const float side : {-1.0F, 1.0F}) {
        add_box(mesh, rotate(whole, {6, 0, 2}), {40, 0.01F, 4}, Quat::from_yaw(turn + side * degrees(half)));
      }
      stand(rotate(whole, {0, 0.3F, 0}));
      const Vec3 way = rotate(whole, {1, 0.05F, 0});
      EXPECT_EQ(run({way.x, way.y}, 200), 0);
      EXPECT_NEAR(length(state.position * Vec3{1, 1, 0}), 6 - 0.405F / std::sin(degrees(half)), 0.01)
          << half << ' ' << turn;
      EXPECT_TRUE(holds_still({way.x, way.y})) << half << ' ' << turn;
    }
  }
}

TEST_F(Movement, JumpsItsJumpHeightAtAnyTickRate) {
  for (const int rate : {20, 30, 128}) {
    dt = 1 / static_cast<float>(rate);
    stand({});
    float highest = 0;
    for (int i = 0; i < rate; ++i) {
      run({.jump = i < rate / 2}, 1);
      highest = std::max(highest, feet());
    }
    EXPECT_NEAR(highest, 1.2, 0.01) << rate;
    EXPECT_TRUE(holds_still({}));
  }
}

TEST_F(Movement, ACeilingEndsAJump) {
  add_box(mesh, {0, 0, 2.105F}, {10, 10, 0.01F});
  stand({});
  run({.jump = true}, 2);
  EXPECT_NEAR(feet(), 0.3, 0.001);
  EXPECT_EQ(state.velocity.z, 0);
  EXPECT_LT(run({}, 30), 7);
}

TEST_F(Movement, FallsFromALedgeAndOntoTheBounds) {
  add_box(mesh, {0, 0, 2.5F}, {2, 2, 5});
  settings.bounds.min.z = -8;
  stand({0, 0, 5});
  EXPECT_NEAR(run({.x = 1}, 60), 20, 2);
  EXPECT_NEAR(feet(), 0, 0.001);
  run({.x = 1}, 600);
  EXPECT_NEAR(state.position.z, -8, 0.001);
  EXPECT_TRUE(holds_still({}));
}

TEST_F(Movement, RestsInACleftAndCanJumpOut) {
  add_ramp(mesh, {1, 0, 3}, {2, 10, 6});
  add_ramp(mesh, {-1, 0, 3}, {2, 10, 6}, Quat::from_yaw(kPi));
  stand({0.3F, 0, 6});
  run({}, 60);
  EXPECT_TRUE(holds_still({}));
  const float low = feet();
  run({.jump = true}, 10);
  EXPECT_GT(feet(), low + 1);
}

TEST_F(Movement, RisesOutOfAFloorThatItWasPutIn) {
  stand({});
  state.position = {3, 3, 0};
  run({}, 1);
  EXPECT_NEAR(feet(), 0, 0.001);
}

TEST_F(Movement, TakesAnyInput) {
  stand({});
  EXPECT_TRUE(holds_still({NAN, NAN}));
  run({INFINITY, 0}, 30);
  EXPECT_NEAR(state.position.x, 6, 0.001);
}

TEST_F(Movement, NeverSinksIntoAHeapOfSolidsOrSticksInIt) {
  Random random(5);
  for (int round = 0; round < 40; ++round) {
    const Vec3 origin = round % 4 == 0 ? Vec3{3000, -3000, 100} : Vec3{};
    mesh = {};
    add_box(mesh, origin - Vec3{0, 0, 1}, {40, 40, 2});
    for (int i = 0; i < 14; ++i) {
      const Vec3 place{random.between(-6, 6), random.between(-6, 6), random.between(-0.5F, 2)};
      const Quat turn = Quat::from_euler(random.between(-3, 3), random.between(-1, 1), random.between(-1, 1));
      (i % 2 == 0 ? add_box : add_ramp)(mesh, origin + place, {random.between(0.01F, 5), 3, random.between(0.01F, 3)},
                                        turn);
    }
    settings = {.radius = random.between(0.2F, 0.9F),
                .speed = round % 3 == 0 ? 200.0F : 6.0F,
                .bounds = {origin - Vec3{7, 7, 7}, origin + Vec3{7, 7, 20}}};
    stand(origin + Vec3{0, 0, 10});
    MoveInput input;
    float travelled = 0;
    for (int i = 0; i < 1000; ++i) {
      if (random.chance(0.08)) input = {random.between(-1, 1), random.between(-1, 1), random.chance(0.3)};
      const Vec3 was = state.position;
      run(input, 1);
      travelled += i >= 700 ? length(state.position - was) : 0;
      ASSERT_GT(distance_to_line(mesh, state.position, 0.9F - settings.radius, 1), settings.radius - 0.003)
          << round << ' ' << i;
    }
    EXPECT_GT(travelled, 2) << round;
    run({}, 150);
    EXPECT_TRUE(holds_still({})) << round;
  }
}

/// At each tick rate and distance from the origin.
class SlowMovement : public Movement, public ::testing::WithParamInterface<std::tuple<int, float>> {
 protected:
  SlowMovement() {
    dt = 1 / static_cast<float>(rate);
    settings = {.speed = 0.05F, .bounds = {origin - Vec3{50, 50, 50}, origin + Vec3{50, 50, 50}}};
    mesh = {};
    add_box(mesh, origin - Vec3{0, 0, 1}, {100, 100, 2});
  }
  [[nodiscard]] Vec3 gone() const { return state.position - origin; }

  int rate = std::get<0>(GetParam());
  Vec3 origin = Vec3{1, -1, 0.5F} * std::get<1>(GetParam());
};

TEST_P(SlowMovement, AddsUpOnAFloorAndInAnOpenField) {
  stand(origin);
  run({.x = 1}, 60 * rate);
  EXPECT_NEAR(gone().x, 3, 0.003);
  geometry.reset();
  run({.x = -0.6F, .y = 0.8F}, 60 * rate);
  EXPECT_NEAR(gone().x, 1.2, 0.003);
  EXPECT_NEAR(gone().y, 2.4, 0.003);
}

TEST_P(SlowMovement, AddsUpInTheAir) {
  stand(origin);
  settings.gravity = 0;
  state.velocity.z = 0.02F;
  const float from = gone().z;
  run({.x = 1}, 20 * rate);
  EXPECT_NEAR(gone().x, 1, 0.003);
  EXPECT_NEAR(gone().z - from, 0.4, 0.003);
}

TEST_P(SlowMovement, SlidesAlongAWallAtAnyAngleAndHoldsStillHeadOn) {
  for (const float turn : {0.0F, 0.7F}) {
    for (const float speed : {0.05F, 1.0F}) {
      const Quat whole = Quat::from_yaw(turn);
      mesh = {};
      add_box(mesh, origin - Vec3{0, 0, 1}, {100, 100, 2});
      add_box(mesh, origin + rotate(whole, {1, 0, 2}), {1, 60, 4}, whole);
      settings.speed = speed;
      stand(origin);
      for (const float along : {0.1F, 0.6F}) {
        const Vec3 way = rotate(whole, {0.8F, along, 0});
        const float from = rotate(inverse(whole), gone()).y;
        run({way.x, way.y}, 20 * rate);
        EXPECT_NEAR(rotate(inverse(whole), gone()).y - from, 20 * speed * along, 0.03) << turn << ' ' << speed;
        EXPECT_NEAR(rotate(inverse(whole), gone()).x, 0.1, 0.02) << turn << ' ' << speed;
      }
      const Vec3 ahead = rotate(whole, {1, 0, 0});
      run({ahead.x, ahead.y}, 2 * rate);
      const Vec3 stopped = state.position;
      run({ahead.x, ahead.y}, 5 * rate);
      EXPECT_EQ(state.position, stopped) << turn << ' ' << speed;
      EXPECT_EQ(state.velocity, Vec3{}) << turn << ' ' << speed;
    }
  }
}

TEST_P(SlowMovement, GoesUpAndDownAStepAndARamp) {
  add_box(mesh, origin + Vec3{3, 0, 0.15F}, {5, 10, 0.3F});
  add_ramp(mesh, origin + Vec3{3, 0, 1.3F}, {4, 10, 2});
  stand(origin);
  EXPECT_EQ(run({.x = 1}, 40 * rate), 0);
  EXPECT_NEAR(gone().x, 2, 0.05);
  EXPECT_EQ(run({.x = -1}, 40 * rate), 0);
  EXPECT_NEAR(gone().x, 0, 0.05);
  EXPECT_NEAR(gone().z, 0.9, 0.02);
}

TEST_P(SlowMovement, SlidesDownASteepSlopeFromRest) {
  add_ramp(mesh, origin + Vec3{0, 0, 5}, {7, 10, 10});
  stand(origin + Vec3{0, 0, 6.3F});
  state.position.z -= 3 * geometry->sweep(state.position, state.position - Vec3{0, 0, 3}, 0.4F, 1.8F)->share;
  state.velocity = {};
  run({}, 2 * rate);
  EXPECT_NEAR(gone().z, 0.9, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Everywhere, SlowMovement,
                         ::testing::Combine(::testing::Values(10, 30, 128), ::testing::Values(0.0F, 900.0F, 9000.0F)));

}  // namespace
}  // namespace tidepool::testing
