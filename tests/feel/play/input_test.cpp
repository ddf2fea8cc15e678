// Inputs, from a frame to their tick.
#include "tests/feel/play/shooting_range.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

using Inputs = ShootingRange;

TEST_F(Inputs, EachIsGivenOnceAndInOrderThroughLossRepeatsAndReordering) {
  start(game(""));
  Seat& seat = rig->join({.delay = 50ms, .jitter = 40ms, .loss = 0.15, .duplication = 0.2, .reordering = 0.1});
  std::vector<long> given, wanted;
  rig->rules.ticking = [&] {
    for (const auto [player, input] : world().inputs(move)) given.push_back(std::lround(input.aim.radians * 200));
  };
  for (int i = 0; i < 600; ++i) {
    ASSERT_TRUE(seat->send(move, {.aim = {static_cast<float>(i) / 200}}));
    wanted.push_back(i);
    rig->step();
  }
  rig->step(30);
  EXPECT_EQ(given, wanted);
}

TEST_F(Inputs, ALoneInputIsSentAgain) {
  start(game(""));
  Seat& seat = rig->join();
  int count = 0;
  rig->rules.ticking = [&] { count += rig->player_of(seat).input(move) ? 1 : 0; };
  rig->set_faults(seat, kNoLink);
  ASSERT_TRUE(seat->send(move, {}));
  rig->set_faults(seat, {});
  rig->step(30);
  EXPECT_EQ(count, 1);
}

TEST_F(Inputs, AFastClockGainsNothing) {
  start(game(kStock));
  Seat& seat = join({});
  const float from = pawn_of(seat).position().x;
  for (int i = 0; i < 300; ++i) {
    for (int again = 0; again < 3; ++again) ASSERT_TRUE(seat->send(move, {.x = 1}));
    rig->step();
  }
  EXPECT_NEAR(pawn_of(seat).position().x - from, 10 * kSpeed, 0.21);
  EXPECT_GT(world().stats().dropped_inputs, 580);
}

TEST_F(Inputs, APawnWaitsAQuarterOfASecondForAMissingInputAndThenGoesOnWithout) {
  start(game(kStock + kYard));
  Seat& seat = rig->join();
  rig->step(30);
  const Actor pawn = pawn_of(seat);
  const float ground = pawn.position().z;
  ASSERT_TRUE(seat->send(move, {.x = 1, .aim = {1}, .jump = true}));
  rig->step();
  const Vec3 stepped = pawn.position();
  EXPECT_GT(stepped.z, ground + 0.1);
  rig->step(8);
  EXPECT_EQ(pawn.position(), stepped);
  rig->step();
  EXPECT_GT(pawn.position().z, stepped.z);
  rig->step(30);
  EXPECT_NEAR(pawn.position().z, ground, 0.01);
  EXPECT_EQ(pawn.position().x, stepped.x);
  EXPECT_NEAR(yaw_of(pawn.rotation()), 1, 0.01);
}

TEST_F(Inputs, APawnGoesAsFarAsTheStickWasHeldAtAnyFrameRate) {
  for (const int frame_rate : {10, 30, 50, 240}) {
    start(game(kStock));
    Seat& seat = join(kSlowLink);
    const auto press = [&](double seconds, float x) {
      rig->play(seconds + 1e-6, frame_rate, [&] { ASSERT_TRUE(seat->control(move, {.x = x})); });
    };
    press(10, 0);
    const std::uint64_t inputs = seat->stats().inputs_sent;
    press(1.1, 1);
    press(0.9, 0);
    EXPECT_NEAR(pawn_of(seat).position().x, 1.1 * kSpeed, 0.02) << frame_rate;
    EXPECT_NEAR(static_cast<double>(seat->stats().inputs_sent - inputs), 60, 1) << frame_rate;
  }
}

TEST_F(Inputs, APressOfOneFrameIsNeverMissed) {
  start(game(""));
  Seat& seat = join(kBadLink);
  int frame = 0, presses = 0, heard = 0;
  rig->rules.ticking = [&] { heard += rig->player_of(seat).input(move).value_or(Move()).fire ? 1 : 0; };
  play(seat, 10, [&] {
    const bool fire = ++frame % 11 == 0;
    presses += fire ? 1 : 0;
    return Move{.fire = fire};
  });
  hold(seat, 1, {});
  EXPECT_EQ(heard, presses);
}

TEST_F(Inputs, TheQueueThatAStallOfTheLinkLeavesIsWorkedOff) {
  start(game(kStock));
  spawn(kEnemy, {}).set_velocity({0, 0.1F, 0});
  Seat& seat = join(kSlowLink);
  const auto lag = [&] { return static_cast<double>(world().tick()) - rig->player_of(seat).sight(move).tick; };
  const double usual = lag();
  EXPECT_NEAR(usual, 30 * (0.15 + 0.04) + 0.5, 1);
  rig->link.set_faults(seat.peer, Direction::to_server, {.delay = 260ms});
  hold(seat, 0.5, {});
  rig->set_faults(seat, kSlowLink);
  hold(seat, 1, {});
  EXPECT_GT(lag(), usual + 3);
  hold(seat, 10, {});
  EXPECT_NEAR(lag(), usual, 1.1);
  EXPECT_EQ(world().stats().dropped_inputs + world().stats().lost_inputs, 0);
}

TEST_F(Inputs, ASightIsNoFurtherBackThanTheCap) {
  GameConfig config = game("");
  config.settings.max_rewind = 0.1;
  start(config);
  Seat& seat = join(kBadLink);
  EXPECT_DOUBLE_EQ(rig->player_of(seat).sight().tick, static_cast<double>(world().tick()) - 3);
}

TEST_F(Inputs, OneOfAnOldMatchDoesNotReachTheNextHoweverLateItIs) {
  start(game(kYard));
  Seat& seat = rig->join();
  rig->link.set_faults(seat.peer, Direction::to_server, {.delay = 1s});
  ASSERT_TRUE(seat->send(move, {.fire = true}));
  world().levels().reset_match();
  rig->set_faults(seat, {});
  int count = 0;
  rig->rules.ticking = [&] { count += rig->player_of(seat).entered() && rig->player_of(seat).input(move) ? 1 : 0; };
  rig->step(60);
  EXPECT_EQ(count, 0);
  ASSERT_TRUE(seat->send(move, {}));
  rig->step();
  EXPECT_EQ(count, 1);
}

}  // namespace
}  // namespace tidepool::testing
