// A movement function of the game's own.
#include <set>

#include "tests/feel/play/shooting_range.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

class MovementFunction : public ShootingRange {
 protected:
  /// It steers as a car does, burns fuel, blinks forward on `jump`, and drops a fan of mines on `fire`.
  void declare(Schema& into) const {
    into.movement(move, {.fields = {fuel, wait}, .activates = {mine}},
                  [fuel = fuel, wait = wait, paint = paint, mine = mine](PawnStep& pawn, const Move& input) {
                    pawn.rotation = Quat::from_yaw(input.y * pawn.dt()) * pawn.rotation;
                    const Vec3 ahead = rotate(pawn.rotation, {1, 0, 0});
                    pawn.velocity = (pawn.velocity + ahead * (input.x * 10 * pawn.dt())) * 0.9F;
                    pawn.position = pawn.position + pawn.velocity * pawn.dt();
                    pawn.set(fuel, pawn.get(fuel) - input.x * 0.013F);
                    EXPECT_FALSE(pawn.set(paint, 3));
                    EXPECT_FALSE(pawn.activate(kEnemy, {}));
                    pawn.set(wait, pawn.get(wait) - 1);
                    if (pawn.get(wait) > 0 || (!input.jump && !input.fire)) return;
                    pawn.set(wait, 15);
                    if (input.jump) pawn.teleport(pawn.position + ahead * 2);
                    for (const float side : {-1.0F, 0.0F, 1.0F}) {
                      if (input.fire) pawn.activate(mine, {.position = pawn.position + Vec3{0, side, 0}});
                    }
                  });
  }
  Seat& drive() {
    declare(schema);
    start(game(""));
    return join(kBadLink);
  }

  Field<float> fuel = schema.field<float>(kPawn, "fuel", {.min = 0, .max = 100, .precision = 1, .initial = 100});
  Field<int> wait = schema.field<int>(kPawn, "wait", {.max = 15, .saturate = true});
  Field<int> paint = schema.field<int>(kPawn, "paint");
  PoolId mine = schema.pool("Mine", {.size = 16});
};

TEST_F(MovementFunction, BothSidesGetTheSameBitsThoughTheFieldIsCoarse) {
  Seat& seat = drive();
  const std::uint64_t corrections = seat->stats().corrections;
  hold(seat, 10, {.x = 0.77F, .y = 0.4F});
  hold(seat, 1, {});
  EXPECT_EQ(seat->stats().corrections, corrections);
  EXPECT_GT(length(pawn_of(seat).position()), 5);
  EXPECT_EQ(seat->predicted_pawn()->get(fuel), pawn_of(seat).get(fuel));
  EXPECT_NE(seat->pawn()->get(fuel), pawn_of(seat).get(fuel));
  EXPECT_EQ(pawn_of(seat).get(paint), 0);

  pawn_of(seat).set(fuel, 12.34F);
  hold(seat, 1, {});
  EXPECT_EQ(seat->predicted_pawn()->get(fuel), 12.34F);
}

TEST_F(MovementFunction, ATurnAtARateIsDrawnEvenly) {
  Seat& seat = drive();
  hold(seat, 0.5, {.y = 1});
  const auto yaw = [&] { return yaw_of(seat->pawn()->render_transform().rotation); };
  float last = yaw();
  hold(seat, 1, {.y = 1}, [&] { EXPECT_NEAR(yaw() - std::exchange(last, yaw()), kFrame, 0.15 * kFrame); });
}

TEST_F(MovementFunction, NoClientInterpolatesItsTeleport) {
  Seat& seat = drive();
  Seat& other = join(kBadLink);
  hold(seat, 1, {});
  std::set<long> own, others;
  const auto look = [&] {
    own.insert(std::lround(drawn(seat).x * 10));
    others.insert(std::lround(other->find(seat->pawn()->id())->render_transform().position.x * 10));
  };
  hold(seat, 0.1, {.jump = true}, look);
  EXPECT_THAT(own, ::testing::ElementsAre(20));
  hold(seat, 1, {}, look);
  EXPECT_THAT(others, ::testing::ElementsAre(0, 20));
}

TEST_F(MovementFunction, SeveralActivationsOfOneStepEachFindTheirOwnActor) {
  Seat& seat = drive();
  hold(seat, 0.05, {.fire = true});
  ASSERT_EQ(seat->predictions().size(), 3);
  hold(seat, 1, {});
  ASSERT_EQ(seat->predictions().size(), 3);
  for (const Prediction& prediction : seat->predictions()) {
    EXPECT_EQ(seat->find(prediction.actor)->prediction(), prediction.id);
    EXPECT_NEAR(length(world().find(prediction.actor)->position() - prediction.transform.position), 0, 0.02);
  }
  const Prediction first = seat->predictions()[0];
  EXPECT_NEAR(first.transform.position.y, -1, 0.02);
  world().find(first.actor)->set_position({2, 2, 0});
  hold(seat, 1.5, {});
  EXPECT_NEAR(seat->predictions()[0].transform.position.x, 2, 0.02);
  ASSERT_TRUE(world().clear(mine));
  hold(seat, 1, {});
  EXPECT_THAT(seat->predictions(), ::testing::IsEmpty());
  EXPECT_EQ(seat.count(EventKind::prediction_ended), 3);
  EXPECT_EQ(seat->stats().withdrawals, 0);
}

TEST_F(MovementFunction, NoRewoundQueryInterpolatesItsTeleport) {
  Seat& seat = drive();
  hold(seat, 0.1, {.jump = true});
  ASSERT_TRUE(rig->step_until([&] { return pawn_of(seat).position().x > 1; }));
  rig->step(2);
  for (int quarters = 1; quarters < 30; ++quarters) {
    const Sight sight{.tick = static_cast<double>(world().tick()) - quarters / 4.0};
    EXPECT_FALSE(world().queries().nearest({1, 0, 0}, 0.1F, {.as_seen = sight})) << quarters;
  }
}

TEST_F(MovementFunction, WhatItActivatedJumpsWithATeleportAndEndsInTheFrameOfItsRemoval) {
  Seat& seat = drive();
  hold(seat, 0.05, {.fire = true});
  hold(seat, 1, {});
  const Actor first = *world().find(seat->predictions()[0].actor);
  first.teleport({.position = {50, 0, 0}});
  std::set<long> seen;
  hold(seat, 1, {}, [&] { seen.insert(std::lround(seat->predictions()[0].transform.position.x)); });
  EXPECT_THAT(seen, ::testing::ElementsAre(0, 50));
  first.deactivate();
  hold(seat, 1, {}, [&] { EXPECT_EQ(seat->predictions().size(), seat->actors(mine).size()); });
  EXPECT_EQ(seat->predictions().size(), 2);
}

TEST_F(MovementFunction, AnIdleStepOfANewMatchHasNoAngleOfTheOld) {
  schema.movement(move, {}, [](PawnStep& pawn, const Move& input) { pawn.position.x = input.aim.radians; });
  start(game(""));
  Seat& seat = join(kSlowLink);
  hold(seat, 1, {.aim = {2}});
  watch(1);
  EXPECT_NEAR(pawn_of(seat).position().x, 2, 0.01);
  world().levels().reset_match();
  watch(1);
  EXPECT_EQ(pawn_of(seat).position().x, 0);
}

TEST_F(MovementFunction, AClientWithoutItPlaysUnpredicted) {
  const Schema bare = schema;
  declare(schema);
  start(game(""));
  Seat& seat = rig->join(kSlowLink, {}, &bare);
  hold(seat, 2, {.x = 1, .fire = true});
  EXPECT_FALSE(seat->predicted_pawn());
  EXPECT_GT(drawn(seat).x, 2);
  EXPECT_EQ(seat->actors(mine)[0].prediction(), PredictionId());
}

TEST_F(MovementFunction, WhatCannotWorkIsRefusedWithItsCause) {
  using ::testing::HasSubstr;
  Schema own = schema;
  declare(own);
  EXPECT_THAT(resolve(game(kStock), own).error().message,
              HasSubstr("[stock.movement] is on, and the program declares a movement function"));
  start(game(kStock));
  EXPECT_THAT(rig->join({}, {}, &own)->disconnect_reason()->message, HasSubstr("a movement function"));
  declare(own);
  EXPECT_THAT(resolve(game(""), own).error().message, HasSubstr("already declared at movement_function_test.cpp:"));
  schema.movement(move, {.fields = {schema.field<std::string>(kPawn, "motto")}},
                  [](PawnStep& /*pawn*/, const Move& /*input*/) {});
  EXPECT_THAT(resolve(game(""), schema).error().message, HasSubstr("cannot be predicted"));
}

TEST_F(MovementFunction, WhatItMayNotDoFailsOnBothSidesAndIsLoggedOnce) {
  using ::testing::HasSubstr;
  schema.movement(move, {.fields = {fuel, wait}}, [this](PawnStep& pawn, const Move& input) {
    EXPECT_FALSE(pawn.set(paint, 3));
    EXPECT_FALSE(pawn.set(kHealth, 3));
    EXPECT_FALSE(pawn.set(fuel, -50));
    EXPECT_TRUE(pawn.set(wait, 99));
    EXPECT_FALSE(pawn.activate(mine, {}));
    EXPECT_FALSE(pawn.teleport({1500, 0, 0}));
    pawn.velocity.x = NAN;
    pawn.move_by({input.x * pawn.dt(), 0, 0});
  });
  std::vector<std::string> lines;
  ServerOptions options;
  options.log = [&](std::string_view line) {
    if (line.starts_with("a write was rejected")) lines.emplace_back(line);
  };
  rig.emplace(schema, game(""), 1, options);
  Seat& seat = join(kSlowLink);
  const std::uint64_t corrections = seat->stats().corrections;
  hold(seat, 2, {.x = 1});
  hold(seat, 1, {});
  EXPECT_THAT(lines,
              ::testing::ElementsAre(HasSubstr(R"(field "paint" of pool "Pawn": list it in StepOptions::fields)"),
                                     HasSubstr(R"(field "health" of pool "Enemy" is not a field of pool "Pawn")"),
                                     HasSubstr(R"(field "fuel" of pool "Pawn" is -50)"),
                                     HasSubstr(R"(pool "Mine": list it in StepOptions::activates)"),
                                     HasSubstr(R"(teleported pool "Pawn" to [1500, 0, 0])"), HasSubstr("not finite")));
  EXPECT_EQ(world().stats().rejected_writes, 6 * world().stats().clamped_writes);
  EXPECT_EQ(seat->predicted_pawn()->get(fuel), 100);
  EXPECT_EQ(pawn_of(seat).get(wait), 15);
  EXPECT_NEAR(pawn_of(seat).position().x, 2, 0.05);
  EXPECT_EQ(seat->stats().corrections, corrections);
  rig.reset();
}

TEST_F(MovementFunction, ItsOwnFallGoesOnAfterThePawnIsUnpossessedAndItsSmallStepsAddUp) {
  schema.movement(move, {}, [](PawnStep& pawn, const Move& input) {
    pawn.move_by({input.x * 1e-5F, 0, 0});
    pawn.position.z = std::max(pawn.position.z - 0.1F, 0.0F);
  });
  start(game(""));
  Seat& seat = join({});
  const Actor pawn = pawn_of(seat);
  pawn.set_position({390, 0, 0});
  hold(seat, 10, {.x = 1});
  EXPECT_NEAR(pawn.position().x, 390.003, 1e-4);
  pawn.set_position({0, 0, 2});
  rig->player_of(seat).unpossess();
  watch(1);
  EXPECT_EQ(pawn.position().z, 0);
}

}  // namespace
}  // namespace tidepool::testing
