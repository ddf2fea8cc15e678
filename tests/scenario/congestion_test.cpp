// A client's budget follows its link.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

/// The game wants about 50,000 bytes a second.
class Congestion : public Scenario {
 protected:
  static constexpr std::uint64_t kNarrow = 12'000;
  static inline const double kCeiling = ServerSettings().budget_bytes_per_second;

  struct Watched {
    double worst_round_trip = 0;
    double least_budget = kCeiling;
    Tick worst_lag = 0;
    double bytes_a_second = 0;
    double lost_fraction = 0;
  };

  Seat& join_busy_game(const LinkFaults& faults) {
    Seat& seat = join(faults);
    spawn_crowd(pawn, 500);
    rig().rules.ticking = [this] {
      for (const Actor actor : world().actors(pawn)) actor.set_position(actor.position() + anywhere() * 0.002F);
    };
    step(2 * kSecond);
    return seat;
  }
  Watched watch(Seat& seat, int seconds) {
    const ConnectionStats before = rig().server.connections().front();
    ConnectionStats now = before;
    Watched seen;
    for (int i = 0; i < seconds * kSecond; ++i) {
      step();
      now = rig().server.connections().front();
      seen.worst_round_trip = std::max(seen.worst_round_trip, std::chrono::duration<double>(*now.round_trip).count());
      seen.least_budget = std::min(seen.least_budget, *now.budget);
      for (const ActorView view : seat->actors(pawn))
        seen.worst_lag = std::max(seen.worst_lag, world().tick() - 1 - view.confirmed_tick());
    }
    seen.bytes_a_second = static_cast<double>(now.bytes_sent - before.bytes_sent) / seconds;
    seen.lost_fraction = static_cast<double>(now.lost_packets - before.lost_packets) /
                         static_cast<double>(now.state_packets - before.state_packets);
    return seen;
  }
};

TEST_F(Congestion, KeepsADeepQueueShortAndTheLinkBusy) {
  const LinkFaults narrow{.delay = 50ms, .bytes_per_second = kNarrow, .max_queue = 2s};
  Seat& seat = join_busy_game(narrow);
  watch(seat, 10);
  const Watched seen = watch(seat, 30);
  EXPECT_LT(seen.worst_round_trip, 0.5);
  EXPECT_LT(seen.worst_lag, 2 * kSecond);
  EXPECT_GT(seen.bytes_a_second, 0.7 * kNarrow);
  EXPECT_EQ(seen.lost_fraction, 0);
  rig().rules.ticking = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, pawn));
}

TEST_F(Congestion, WithNoControlTheSameQueueFills) {
  config.settings.congestion_control = false;
  Seat& seat = join_busy_game({.delay = 50ms, .bytes_per_second = kNarrow, .max_queue = 2s});
  step(10 * kSecond);
  const Watched seen = watch(seat, 10);
  EXPECT_GT(seen.worst_round_trip, 1.5);
  EXPECT_EQ(seen.least_budget, kCeiling);
}

TEST_F(Congestion, IsFoundByLossWhereTheQueueIsShallow) {
  Seat& seat = join_busy_game({.delay = 50ms, .bytes_per_second = kNarrow, .max_queue = 30ms});
  step(10 * kSecond);
  const Watched seen = watch(seat, 30);
  EXPECT_LT(seen.bytes_a_second, 1.3 * kNarrow);
  EXPECT_GT(seen.bytes_a_second, 0.5 * kNarrow);
  EXPECT_LT(seen.worst_lag, 4 * kSecond);
}

TEST_F(Congestion, EndsWhenTheLinkRecovers) {
  Seat& seat = join_busy_game({.delay = 50ms, .bytes_per_second = kNarrow});
  EXPECT_LT(watch(seat, 10).least_budget, kNarrow);
  rig().set_faults(seat, kSlowLink);
  step(8 * kSecond);
  const Watched seen = watch(seat, 2);
  EXPECT_EQ(seen.least_budget, kCeiling);
  EXPECT_LE(seen.worst_lag, 2);
}

TEST_F(Congestion, IsNotSeenInJitterAndSomeLoss) {
  Seat& seat = join_busy_game({.delay = 75ms, .jitter = 30ms, .loss = 0.05});
  EXPECT_EQ(watch(seat, 30).least_budget, kCeiling);
}

TEST_F(Congestion, IsNotSeenForLongInALinkThatIsMerelyLongerOrLossier) {
  for (const LinkFaults& worse : {LinkFaults{.delay = 200ms}, LinkFaults{.delay = 50ms, .loss = 0.25}}) {
    restart(1);
    Seat& seat = join_busy_game(kSlowLink);
    const double wanted = watch(seat, 2).bytes_a_second;
    rig().set_faults(seat, worse);
    step(15 * kSecond);
    EXPECT_GT(watch(seat, 10).bytes_a_second, 0.95 * wanted);
  }
}

// Longer by about the queue that is allowed, so that jitter makes each cut seem to have helped.
TEST_F(Congestion, IsNotSeenForLongInARouteThatGrowsALittleLonger) {
  for (const Time delay : {75ms, 85ms, 95ms}) {
    restart(1);
    Seat& seat = join_busy_game(kSlowLink);
    rig().set_faults(seat, {.delay = delay, .jitter = 40ms});
    step(15 * kSecond);
    EXPECT_EQ(watch(seat, 10).least_budget, kCeiling) << delay / 1ms << " ms";
  }
}

TEST_F(Congestion, IsNotSeenInHeavyRandomLoss) {
  for (const double loss : {0.2, 0.5}) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      restart(seed);
      Seat& seat = join_busy_game({.delay = 50ms, .loss = loss});
      int held_back = 0;
      for (int tick = 0; tick < 30 * kSecond; ++tick) {
        step();
        held_back += *rig().server.connections().front().budget < 50'000 ? 1 : 0;
      }
      EXPECT_LT(held_back, 3 * kSecond) << loss << " with seed " << seed;
      EXPECT_EQ(seat->state(), ConnectionState::joined);
    }
  }
}

TEST_F(Congestion, StartsSlowlyAndReachesItsCeilingWithinASecond) {
  spawn_crowd(pawn, 10'000);
  Seat& seat = rig().dial(kSlowLink);
  ASSERT_TRUE(rig().step_until([&] { return seat->tick() > 0; }));
  EXPECT_LT(*rig().server.connections().front().budget, kCeiling / 2);
  step(kSecond);
  EXPECT_DOUBLE_EQ(*rig().server.connections().front().budget, kCeiling);
}

TEST_F(Congestion, OnOneLinkLeavesAnotherClientAlone) {
  join_busy_game({.delay = 50ms, .bytes_per_second = kNarrow});
  Seat& other = join(kSlowLink);
  step(kSecond);
  EXPECT_LE(watch(other, 10).worst_lag, 2);
}

}  // namespace
}  // namespace tidepool::testing
