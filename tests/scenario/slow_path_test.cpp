// Clients that poll seldom, and paths that lose large packets alone.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class SlowPath : public Scenario {
 protected:
  void shove_crowd(int count) {
    crowd_ = spawn_crowd(pawn, count);
    rig().rules.ticking = [this] {
      for (const Actor& actor : crowd_) actor.set_position(anywhere());
    };
  }
  /// How many ticks the mirror is behind, at most, during some seconds.
  Tick worst_lag(Seat& seat, int seconds) {
    Tick worst = 0;
    for (int i = 0; i < seconds * kSecond; ++i, step()) worst = std::max(worst, world().tick() - seat->complete_tick());
    return worst;
  }

 private:
  std::vector<Actor> crowd_;
};

TEST_F(SlowPath, AClientThatPollsSeldomLosesNothingAndCostsNoMore) {
  for (const int polls_a_second : {10, 3, 2}) {
    SCOPED_TRACE(polls_a_second);
    restart(1);
    Seat &quick = join(), &slow = join();
    shove_crowd(20);
    step(kSecond);
    rig().after_tick = [&] { slow.stalled = world().tick() % (kSecond / polls_a_second) != 0; };
    step(2 * kSecond);
    const auto sent = [&](const Seat& seat) { return rig().link.bytes_sent(seat.peer, Direction::to_client); };
    const std::uint64_t quick_before = sent(quick), slow_before = sent(slow);
    step(20 * kSecond);
    EXPECT_EQ(rig().server.stats().lost_packets, 0U);
    EXPECT_EQ(rig().server.connections()[1].lost_packets, 0U);
    EXPECT_LT(static_cast<double>(sent(slow) - slow_before), 1.02 * static_cast<double>(sent(quick) - quick_before));
  }
}

TEST_F(SlowPath, TheRoundTripIsThePathsWhateverTheTickAndFrameRates) {
  for (const Time delay : {Time(0ms), Time(7ms), Time(60ms)}) {
    for (const int frame_rate : {3, 50, 144}) {
      restart(1);
      join({.delay = delay});
      shove_crowd(1);
      rig().play(20, frame_rate);
      EXPECT_LT(std::chrono::abs(*rig().server.connections()[0].round_trip - 2 * delay), 1ms) << frame_rate;
    }
  }
}

TEST_F(SlowPath, PacketsShrinkWhileLargeOnesAloneAreLostAndThenGrowAgain) {
  for (const std::size_t limit : {1000U, 700U, 500U}) {
    SCOPED_TRACE(limit);
    restart(1);
    Seat& seat = join(kSlowLink);
    shove_crowd(300);
    step(kSecond);
    seat.loses = [&](std::span<const std::uint8_t> bytes) { return bytes.size() > limit; };
    step(3 * kSecond);
    EXPECT_LT(worst_lag(seat, 60), kSecond);

    std::size_t largest = 0;
    seat.loses = [&](std::span<const std::uint8_t> bytes) {
      largest = std::max(largest, bytes.size());
      return false;
    };
    step(120 * kSecond);
    EXPECT_GT(largest, 1000U);
  }
}

TEST_F(SlowPath, OneThatCarriesNoStateAtAllEndsTheSessionAndSaysWhy) {
  Seat& seat = join(kSlowLink);
  shove_crowd(300);
  seat.loses = [](std::span<const std::uint8_t> bytes) { return bytes.size() > 200; };
  ASSERT_TRUE(rig().step_until([&] { return seat->disconnect_reason() != nullptr; }, 120 * kSecond));
  EXPECT_TRUE(mentions(seat->disconnect_reason()->message, {"path", "large packets"}));
}

}  // namespace
}  // namespace tidepool::testing
