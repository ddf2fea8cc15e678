// Convergence, and what a lost packet may and may not delay.
#include "common/protocol/parity.hpp"
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Convergence = Scenario;
using Loss = Scenario;

bool starts_with_a_fragment(std::span<const std::uint8_t> packet, Tick now) {
  detail::ByteReader in(packet);
  if (detail::ParityReader::is_parity(packet) || !detail::read_header(in, 0, now) || in.done()) return false;
  return detail::read_record(in)->kind == detail::RecordKind::fragment;
}

TEST_F(Convergence, LeavesEveryMirrorBitForBitAlikeAndTheLinkSilent) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    restart(seed);
    Seat& seat = join(kBadLink);
    auto actors = spawn_crowd(pawn, 100);
    for (int i = 0; i < 1500; ++i) {
      Actor& actor = actors[world().random().below(100)];
      if (i % 3 == 0 && actor.deactivate()) actor = spawn(pawn, anywhere());
      actor.set(health, i % 101);
      actor.set_transform({anywhere(), Quat::from_yaw(static_cast<float>(i))});
      if (i % 5 == 0) step();
    }
    // Arrays that have emptied are withdrawn within twice the history, and that is the last thing to say.
    step(2 * static_cast<int>(config.settings.history) * kSecond);
    ASSERT_TRUE(settle());
    EXPECT_EQ(bytes_during(seat, 10 * kSecond), 0U);
    ASSERT_TRUE(mirrors(seat, pawn));
    EXPECT_TRUE(heard_in_order(seat));
    Seat& fresh = join();
    for (const ActorView view : seat->actors(pawn)) EXPECT_EQ(view.transform(), fresh->find(view.id())->transform());
  }
}

TEST_F(Convergence, NeedsNoLaterChangeToRepairTheLastOne) {
  Seat& seat = join(kSlowLink);
  const Actor actor = spawn(pawn);
  ASSERT_TRUE(settle());
  actor.set(health, 1);
  rig().step_and_withhold(seat);
  step(kSecond);
  EXPECT_TRUE(mirrors(seat, pawn));
}

TEST_F(Convergence, SurvivesAnOutageLongerThanTheHistory) {
  Seat& seat = join(kSlowLink);
  const Actor gone = spawn(pawn), kept = spawn(pawn), alone = spawn(flag, -kNear);
  ASSERT_TRUE(settle());
  seat.loses = everything;
  gone.deactivate();
  alone.deactivate();
  const Actor heir = spawn(flag);
  for (int left = 10 * kSecond; left >= 3; --left) {
    kept.set(health, left % 100);
    step();
  }
  seat.loses = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(gone.id()), "spawn remove:missed");
  EXPECT_EQ(seat.story(alone.id()), "spawn remove:missed");
  EXPECT_EQ(seat.story(kept.id()), "spawn health=3");
  EXPECT_TRUE(seat->find(heir.id()));
  EXPECT_TRUE(heard_in_order(seat));
}

TEST_F(Convergence, SurvivesTheLossOfEveryAckForAWhile) {
  Seat& seat = join();
  const auto actors = spawn_crowd(pawn, 50);
  rig().link.set_faults(seat.peer, Direction::to_server, {.loss = 1});
  for (std::size_t i = 0; i < 300; ++i) {
    actors[i % 50].set_position(anywhere());
    step();
  }
  rig().link.set_faults(seat.peer, {});
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
  EXPECT_EQ(seat.count(EventKind::remove), 0U);
}

TEST_F(Convergence, HoldsForBlocksLargerThanADatagram) {
  // Pages are sized for actors with a plain transform. These fill one page, and then outgrow it all in one tick.
  Seat& seat = join(kBadLink);
  const auto parts = spawn_crowd(part, 60);
  int fragments = 0;
  seat.loses = [&](std::span<const std::uint8_t> packet) {
    EXPECT_LE(packet.size(), detail::kMaxDatagramBytes - detail::kEncryptionBytes);
    fragments += starts_with_a_fragment(packet, world().tick()) ? 1 : 0;
    return false;
  };
  for (int round = 0; round < 30; ++round) {
    for (const Actor& actor : parts) {
      actor.set_visibility(Visibility::always);
      actor.set_transform({anywhere() * 14, Quat::from_axis_angle(normalized(anywhere()), 1), anywhere()});
    }
    step(1 + round % 7);
  }
  ASSERT_TRUE(settle());
  EXPECT_GT(fragments, 30);
  ASSERT_TRUE(mirrors(seat, part));
  for (const Actor& actor : parts) EXPECT_EQ(seat->find(actor.id())->transform().scale, actor.transform().scale);
  EXPECT_TRUE(mirrors(join(kBadLink), part));
}

TEST_F(Loss, OfOneActorsLastChangeIsRepairedThoughAnothersIsAcknowledged) {
  Seat& seat = join(kSlowLink);
  const Actor x = spawn(pawn), y = spawn(pawn);
  ASSERT_TRUE(settle());
  x.set(health, 1);
  rig().step_and_withhold(seat);
  y.set(health, 2);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
}

TEST_F(Loss, IsLocalToTheArraysThatThePacketCarried) {
  Seat& seat = join();
  rig().link.set_faults(seat.peer, Direction::to_server, {.delay = 300ms});
  const Actor here = spawn(pawn, kNear), there = spawn(pawn, -kNear);
  step(10 * kSecond);
  here.set(health, 1);
  rig().step_and_withhold(seat);
  there.set(health, 2);
  step();
  EXPECT_EQ(seat->find(there.id())->get(health), 2);
  EXPECT_EQ(seat->find(here.id())->get(health), 100);
  EXPECT_LT(seat->find(here.id())->confirmed_tick(), seat->find(there.id())->confirmed_tick());
}

TEST_F(Loss, OfOnePacketOnALossyLinkCostsNoDelay) {
  Seat& seat = join();
  rig().link.set_faults(seat.peer, Direction::to_server, {.delay = 200ms});
  const Actor actor = spawn(pawn);
  // The first losses are how the server learns that the link is lossy.
  for (int i = 0; i < 300; ++i) {
    actor.set(health, i % 100);
    if (i % 10 == 3) {
      rig().step_and_withhold(seat);
      continue;
    }
    step();
    if (i < 2 * kSecond) continue;
    ASSERT_EQ(seat->find(actor.id())->get(health), i % 100) << "in step " << i;
  }
  actor.set(health, 100);
  rig().step_and_withhold(seat);
  step();
  EXPECT_EQ(seat->find(actor.id())->get(health), 100);
}

TEST_F(Loss, OfANewPageOnALossyLinkCostsNoDelay) {
  Seat& seat = join();
  rig().link.set_faults(seat.peer, Direction::to_server, {.delay = 200ms});
  spawn(pawn);
  rig().step_and_withhold(seat);
  step(kSecond);
  const Actor elsewhere = spawn(pawn, -kNear);
  rig().step_and_withhold(seat);
  step();
  EXPECT_EQ(seat.story(elsewhere.id()), "spawn");
}

TEST_F(Loss, OfAnEndJustBeforeItsCellLeavesTheViewStillGivesItsCause) {
  Seat& seat = join(kSlowLink);
  const Actor actor = spawn(pawn);
  ASSERT_TRUE(settle());
  actor.set(health, 0);
  actor.deactivate(Cause::expired);
  rig().step_and_withhold(seat);
  rig().player_of(seat).view_from(kFar);
  ASSERT_TRUE(settle());
  EXPECT_EQ(seat.story(actor.id()), "spawn health=0 remove:expired");
}

TEST_F(Convergence, IsNotBrokenByTidyingAwayAnEmptiedPage) {
  const Seat& seat = join();
  const Actor actor = spawn(pawn);
  step();
  actor.deactivate();
  step(kSecond / 2);
  EXPECT_EQ(bytes_during(seat, 20 * kSecond), 0U);
}

TEST_F(Loss, OfOrderAloneNeedsNoRepair) {
  Seat& seat = join(kSlowLink);
  const Actor actor = spawn(pawn);
  ASSERT_TRUE(settle());
  actor.set(health, 1);
  const auto first = rig().step_and_withhold(seat);
  actor.set(health, 2);
  const auto second = rig().step_and_withhold(seat);
  seat.loses = everything;
  for (const auto& packets : {second, first, second}) {
    rig().deliver(seat, packets);
    step();
  }
  EXPECT_EQ(seat.story(actor.id()), "spawn health=2");
}

}  // namespace
}  // namespace tidepool::testing
