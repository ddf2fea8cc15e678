// Everything has a limit, and a slow or hostile client hurts only itself.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Bounded = Scenario;

TEST_F(Bounded, AClientThatStallsForTenSecondsSurvivesAndCatchesUp) {
  Seat& seat = join(kSlowLink);
  const Actor body = spawn(pawn, kNear, seat->player_id());
  rig().rules.ticking = [&] { spawn_crowd(bullet, 3); };
  step(kSecond);
  seat.stalled = true;
  step(10 * kSecond);
  body.set(health, 9);
  seat.stalled = false;
  step(kSecond);
  EXPECT_EQ(seat.story(body.id()), "spawn health=9");
  rig().rules.ticking = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(seat, bullet));
  EXPECT_TRUE(heard_in_order(seat));
}

TEST_F(Bounded, AClientThatStallsPastTheTimeoutHasItsActorsFreed) {
  config.settings.timeout = 5;
  Seat& seat = join();
  const Actor body = spawn(pawn, kNear, seat->player_id());
  std::optional<DisconnectReason> reason;
  rig().rules.leaving = [&](Player /*player*/, const Disconnect& why) { reason = why.reason; };
  seat.stalled = true;
  step(4 * kSecond);
  EXPECT_TRUE(body.active());
  step(2 * kSecond);
  EXPECT_FALSE(body.active());
  EXPECT_EQ(reason, DisconnectReason::timed_out);
}

TEST_F(Bounded, AClientThatNeverAcknowledgesCostsATrickleAndDelaysNobody) {
  Seat& deaf = join();
  Seat& other = join();
  const auto actors = spawn_crowd(pawn, 200);
  deaf.loses = everything;
  rig().rules.ticking = [&] {
    for (const Actor& actor : actors) actor.set_position(anywhere());
    rig().player_of(deaf).view_from(anywhere() * 10);
  };
  step(3 * kSecond);
  EXPECT_LT(bytes_during(deaf, 10 * kSecond), 1000U);
  EXPECT_TRUE(mirrors(other, pawn));

  rig().rules.ticking = nullptr;
  rig().player_of(deaf).view_from(Vec3{});
  deaf.loses = nullptr;
  ASSERT_TRUE(settle());
  EXPECT_TRUE(mirrors(deaf, pawn));
}

TEST_F(Bounded, AFloodOfInputsKeepsOnlyAQuarterOfASecondAndLeavesOthersAlone) {
  Seat& flooder = join();
  Seat& other = join();
  std::vector<int> flooded, normal;
  rig().rules.ticking = [&] {
    for (const auto& [player, input] : world().inputs(move)) {
      (player.id() == flooder->player_id() ? flooded : normal).push_back(input.number);
    }
  };
  for (int number = 1; number <= 100; ++number) ASSERT_TRUE(flooder->send(move, {.number = number}));
  ASSERT_TRUE(other->send(move, {.number = 1}));
  step();
  EXPECT_EQ(normal, std::vector{1});
  step(10);
  EXPECT_EQ(flooded, (std::vector{93, 94, 95, 96, 97, 98, 99, 100}));
  EXPECT_EQ(world().stats().dropped_inputs, 92U);
}

TEST_F(Bounded, AClientThatBreaksTheProtocolIsDroppedAlone) {
  Seat& other = join();
  for (const Channel channel : {Channel::state, Channel::control}) {
    Seat& broken = join();
    rig().link.inject(broken.peer, Direction::to_server, channel, Bytes(9, 0xff));
    step(2);
    ASSERT_EQ(broken->state(), ConnectionState::disconnected);
    EXPECT_EQ(broken->disconnect_reason()->reason, DisconnectReason::bad_message);
  }
  EXPECT_EQ(other->players().size(), 1U);
}

TEST_F(Bounded, ObserversThatFeedEachOtherAreStoppedWithinTheTick) {
  Seat& seat = join();
  std::optional<ErrorCode> stopped_by;
  const auto activated = world().on_activate(flag, [](Actor actor) { actor.deactivate(); });
  const auto deactivated =
      world().on_deactivate(flag, [&](Actor /*actor*/) { stopped_by = failure(world().activate(flag)); });
  spawn(flag);
  step();
  EXPECT_EQ(stopped_by, ErrorCode::limit_reached);
  EXPECT_EQ(stats_of(flag).activations, 1U + 1024);
  ASSERT_TRUE(settle());
  EXPECT_TRUE(heard_in_order(seat));
  EXPECT_TRUE(world().activate(flag));
}

TEST_F(Bounded, ShrinkingALargePoolIsNotTakenForALoop) {
  spawn_crowd(pawn, 2000);
  step();
  ASSERT_TRUE(world().rebuild_pools(std::vector{PoolDesc{{.size = 4}, "Pawn"}}));
  EXPECT_TRUE(world().activate(pawn));
}

TEST_F(Bounded, TimersPostedWorkAndPlayersStopAtTheirLimits) {
  for (std::size_t i = 0; i < World::kMaxTimers; ++i) ASSERT_TRUE(world().after(0, [] {}));
  for (std::size_t i = 0; i < World::kMaxPosted; ++i) ASSERT_TRUE(world().post([](World& /*world*/) {}));
  for (std::size_t i = 0; i < config.settings.max_players; ++i) ASSERT_TRUE(world().add_player("bot"));
  EXPECT_EQ(failure(world().after(0, [] {})), ErrorCode::limit_reached);
  EXPECT_EQ(failure(world().post([](World& /*world*/) {})), ErrorCode::limit_reached);
  EXPECT_EQ(failure(world().add_player("bot")), ErrorCode::limit_reached);
  step(2);
  EXPECT_TRUE(world().after(0, [] {}) && world().post([](World& /*world*/) {}));
}

TEST_F(Bounded, AClientLeavesAServerThatShowsItTooMuch) {
  spawn_crowd(pawn, 200);
  Seat& seat = join({}, {.max_actors = 100});
  ASSERT_EQ(seat->state(), ConnectionState::disconnected);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::overloaded);
  EXPECT_EQ(seat.count(EventKind::remove), seat.count(EventKind::activate));
}

TEST_F(Bounded, AClientsNameBuildAndPayloadHaveLimits) {
  for (const ClientOptions& options :
       {ClientOptions{.name = std::string(64, 'n')}, ClientOptions{.build = std::string(129, 'b')},
        ClientOptions{.payload = Bytes(4097)}}) {
    EXPECT_EQ(failure(Client::connect(schema, rig().link.dial().transport, options)), ErrorCode::invalid_argument);
  }
}

}  // namespace
}  // namespace tidepool::testing
