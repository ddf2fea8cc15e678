// The render time, and how its delay follows the link.
#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {
namespace {

class Clock : public ShootingRange {
 protected:
  /// With something that moves, so that packets come.
  Seat& join_lively(const LinkFaults& faults, const ClientOptions& options = {}) {
    start(game(""));
    spawn(kEnemy, {}).set_velocity({0.5F, 0, 0});
    return join(faults, options);
  }
  static double delay_ms(Seat& seat) { return seat->stats().interpolation_delay / kMillisecond; }
};

TEST_F(Clock, TheDelayGrowsWithJitterAndLossAndShrinksAgainWithNoJump) {
  Seat& seat = join_lively(kSlowLink);
  double last = seat->render_time();
  const auto steady = [&] {
    EXPECT_NEAR(seat->render_time() - std::exchange(last, seat->render_time()), 30 * kFrame, 3.01 * kFrame);
  };
  EXPECT_NEAR(delay_ms(seat), 38, 6);
  rig->set_faults(seat, {.delay = 75ms, .jitter = 80ms});
  watch(8, steady);
  EXPECT_NEAR(delay_ms(seat), 112, 15);
  rig->set_faults(seat, {.delay = 75ms, .loss = 0.05});
  watch(10, steady);
  EXPECT_NEAR(delay_ms(seat), 72, 8);
  rig->set_faults(seat, kSlowLink);
  watch(25, steady);
  EXPECT_NEAR(delay_ms(seat), 38, 6);
}

TEST_F(Clock, TheDelayKeepsToItsLimits) {
  Seat& seat = join_lively({}, {.min_delay = 80ms, .max_delay = 100ms});
  EXPECT_NEAR(delay_ms(seat), 80, 1);
  rig->set_faults(seat, {.jitter = 200ms});
  watch(8);
  EXPECT_NEAR(delay_ms(seat), 100, 8);
  EXPECT_THAT(Client::connect(schema, {.min_delay = 1s}).error().message, ::testing::HasSubstr("max_delay"));
}

TEST_F(Clock, ServerTimeIsWithinATickOfTheServers) {
  Seat& seat = join_lively(kBadLink);
  hold(seat, 10, {}, [&] { EXPECT_NEAR(seat->server_time(), rig->now() / kMillisecond * 0.03, 1.2); });
}

TEST_F(Clock, ItRunsOnWhileTheGameIsStillAndNeedsNoTraffic) {
  start(game(""));
  Seat& seat = join(kSlowLink);
  ASSERT_TRUE(rig->settle());
  const ClientStats before = seat->stats();
  const double time = seat->render_time();
  rig->step(3000);
  EXPECT_NEAR(seat->render_time(), time + 3000, 0.01);
  EXPECT_EQ(seat->stats().bytes_received + seat->stats().bytes_sent, before.bytes_received + before.bytes_sent);
}

TEST_F(Clock, ItFollowsAPathThatGetsMuchLongerAndShorter) {
  Seat& seat = join_lively({});
  for (const Time delay : {Time(900ms), Time(0ms)}) {
    rig->set_faults(seat, {.delay = delay});
    watch(2);
    const auto behind = [&] { return (rig->now() - delay) / kMillisecond * 0.03 - seat->render_time(); };
    // The old path's last packets count as jitter for a while.
    EXPECT_THAT(behind(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(8.5)));
    watch(6);
    EXPECT_NEAR(behind(), 1.5, 1);
  }
}

TEST_F(Clock, TheClientsOwnStallIsNotTakenForJitter) {
  Seat& seat = join_lively(kSlowLink);
  seat.stalled = true;
  watch(0.8);
  seat.stalled = false;
  watch(2, [&] { EXPECT_LT(delay_ms(seat), 75); });
}

}  // namespace
}  // namespace tidepool::testing
