// What a client says of its link, and the switch that makes the link worse.
#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {
namespace {

using LinkStats = ShootingRange;

TEST_F(LinkStats, TheyMeasureARealBadLinkAndASimulatedOneAlike) {
  for (const bool simulated : {false, true}) {
    SCOPED_TRACE(simulated);
    start(game(""));
    spawn(kEnemy, {}).set_velocity({0.1F, 0, 0});
    Seat& seat = join({});
    EXPECT_LT(seat->stats().round_trip, 40ms);
    EXPECT_EQ(seat->stats().loss, 0);
    const LinkFaults faults{.delay = 100ms, .jitter = 40ms, .loss = 0.2};
    if (simulated) seat->simulate(faults);
    if (!simulated) rig->set_faults(seat, faults);
    hold(seat, 30, {});
    EXPECT_NEAR(seat->stats().round_trip / kMillisecond, 240 + 17 + 7, 25);
    EXPECT_NEAR(seat->stats().jitter / kMillisecond, 42, 8);
    EXPECT_NEAR(seat->stats().loss, 0.2, 0.07);
  }
}

TEST_F(LinkStats, ASimulatedOutageDropsTheLinkAndLosesNoReliableEvent) {
  start(game(""));
  Seat& seat = join({});
  int heard = 0;
  const Subscription down = seat->on_event(told, [&](const Note& /*note*/) { ++heard; });
  seat->simulate(kNoLink);
  ASSERT_TRUE(world().send(told, {}));
  watch(12);
  EXPECT_EQ(seat->state(), ConnectionState::resuming);
  EXPECT_GT(seat->stats().silence, 11s);
  EXPECT_EQ(heard, 0);
  seat->simulate({});
  watch(1);
  EXPECT_EQ(seat->state(), ConnectionState::joined);
  EXPECT_EQ(heard, 1);
}

TEST_F(LinkStats, AGoodbyeGetsThroughSimulatedLag) {
  start(game(""));
  Seat& seat = join({});
  seat->simulate({.delay = 500ms});
  seat->disconnect();
  rig->step(2);
  EXPECT_EQ(world().player_count(), 0);
}

TEST_F(LinkStats, BytesAreCountedByPool) {
  start(game(""));
  Seat& seat = join({});
  const auto bytes = [&](std::string_view pool) {
    const std::vector<PoolTraffic> all = seat->traffic();
    return std::ranges::find(all, pool, &PoolTraffic::pool)->bytes;
  };
  const std::uint64_t pawns = bytes("Pawn"), before = seat->stats().bytes_received;
  rig->rules.ticking = [&] {
    for (int i = 0; i < 20; ++i) ASSERT_TRUE(world().activate(kEnemy, {.lifespan = 0.1})->list(notes).add({i}));
  };
  watch(2);
  const auto received = static_cast<double>(seat->stats().bytes_received - before);
  EXPECT_NEAR(static_cast<double>(bytes("Enemy")), 0.85 * received, 0.15 * received);
  EXPECT_EQ(bytes("Pawn"), pawns);
  EXPECT_EQ(bytes("Bullet"), 0);
  EXPECT_GT(bytes("$players"), 0);
}

}  // namespace
}  // namespace tidepool::testing
