// Players, and the inputs that they send.
#include <algorithm>

#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Players = Scenario;

class Inputs : public Scenario {
 protected:
  Inputs() {
    rig().rules.ticking = [this] {
      for (const auto& [player, input] : world().inputs(move)) taken.push_back(input);
    };
  }
  std::vector<Move> taken;
};

TEST_F(Players, AreSeenByEveryoneWithTheirFields) {
  Seat& first = join({}, {.name = "one"});
  Seat& second = join();
  const Player player = rig().player_of(first);
  player.view_from(kFar);
  player.set(score, 12);
  player.set_team(3);
  step();
  EXPECT_EQ(second->find(player.id())->name(), "one");
  EXPECT_EQ(second.story(ActorId(player.id().bits())), "join $team=3 score=12");
  EXPECT_EQ(first->players().size(), 2U);
}

TEST_F(Players, AreHeardOfAsTheyComeOwnAndGo) {
  Seat& watcher = join();
  const Actor gift = spawn(flag);
  std::vector<std::string> heard;
  watcher->on_player_join([&](PlayerView player) { heard.push_back("join " + player.name()); }).keep();
  watcher->on_player_leave([&](PlayerView player) { heard.push_back("leave " + player.name()); }).keep();
  const auto owned = watcher->on_change(owner_field(flag), [&](ActorView /*actor*/, PlayerId /*was*/, PlayerId now) {
    heard.push_back("owner " + watcher->find(now)->name());
  });
  Seat& guest = join({}, {.name = "guest"});
  gift.set_owner(guest->player_id());
  step();
  guest->disconnect();
  step(2);
  EXPECT_EQ(heard, (std::vector<std::string>{"join guest", "owner guest", "leave guest"}));
}

TEST_F(Players, HaveThePawnThatTheRulesGiveThemAsSoonAsTheyHaveJoined) {
  rig().rules.joining = [&](Player player) { player.possess(spawn(pawn, kFar)); };
  Seat& seat = join();
  ASSERT_TRUE(seat->pawn());
  EXPECT_EQ(seat->pawn()->owner(), seat->player_id());
}

TEST_F(Players, LoseAPawnThatEndsOrChangesHands) {
  Seat& first = join();
  Seat& second = join();
  const Actor body = spawn(pawn);
  rig().player_of(first).possess(body);
  step();
  rig().player_of(second).possess(body);
  step();
  EXPECT_FALSE(first->pawn() || rig().player_of(first).pawn());
  EXPECT_TRUE(second->pawn());
  rig().player_of(second).unpossess();
  EXPECT_EQ(body.owner(), second->player_id());
  rig().player_of(second).possess(body);
  body.deactivate();
  step();
  EXPECT_FALSE(second->pawn() || rig().player_of(second).possess(body));
}

TEST_F(Players, TakeWhatTheyStillOwnWithThemWhenTheyLeave) {
  Seat& leaver = join();
  Seat& bystander = join();
  const Player player = rig().player_of(leaver);
  const Actor body = spawn(pawn, kNear, player.id()), gift = spawn(flag, kNear, player.id());
  std::vector<DisconnectReason> reasons;
  rig().rules.leaving = [&](Player going, const Disconnect& why) {
    EXPECT_TRUE(going.present());
    gift.set_owner({});
    reasons.push_back(why.reason);
  };
  step();
  leaver->disconnect();
  step(2);
  EXPECT_EQ(reasons, std::vector{DisconnectReason::left});
  EXPECT_EQ(bystander.story(body.id()), "spawn remove:owner_left");
  EXPECT_EQ(bystander.story(gift.id()), "spawn $owner=null");
  EXPECT_EQ(bystander.story(ActorId(player.id().bits())), "join leave");
  EXPECT_EQ(failure(world().activate(pawn, {.owner = player.id()})), ErrorCode::stale_id);
  EXPECT_FALSE(gift.set_owner(player.id()));
}

TEST_F(Players, AreToldWhyTheyWereKickedEvenAsTheyJoin) {
  Seat& settled = join(kBadLink);
  rig().player_of(settled).kick("idle");
  rig().player_of(settled).kick("again");
  rig().rules.joining = [](Player player) { player.kick("closed"); };
  Seat& newcomer = join();
  step(3 * kSecond);
  ASSERT_TRUE(settled->disconnect_reason() != nullptr && newcomer->disconnect_reason() != nullptr);
  EXPECT_EQ(settled->disconnect_reason()->reason, DisconnectReason::kicked);
  EXPECT_EQ(settled->disconnect_reason()->message, "idle");
  EXPECT_EQ(newcomer->disconnect_reason()->message, "closed");
  EXPECT_EQ(world().player_count() + rig().server.stats().clients, 0U);
}

TEST_F(Players, NeedNoConnection) {
  Seat& seat = join();
  const Player bot = *world().add_player("bot");
  const Actor body = spawn(pawn);
  bot.possess(body);
  step();
  EXPECT_EQ(seat->find(bot.id())->pawn()->id(), body.id());
  EXPECT_EQ(rig().server.stats().clients, 1U);
  bot.kick("");
  step();
  EXPECT_FALSE(seat->find(bot.id()) || seat->find(body.id()));
}

TEST_F(Players, AreToldOfAShutdown) {
  Seat& seat = join(kBadLink);
  rig().server.shut_down("maintenance");
  Time now = rig().now();
  for (; rig().server.linger(now) && now < rig().now() + 10s; now += 10ms) seat->poll(now);
  ASSERT_EQ(seat->state(), ConnectionState::disconnected);
  EXPECT_EQ(seat->disconnect_reason()->reason, DisconnectReason::shutdown);
  EXPECT_EQ(seat->disconnect_reason()->message, "maintenance");
}

TEST_F(Inputs, AreGivenOnceEachAndOneATick) {
  Seat& seat = join();
  for (int number = 1; number <= 3; ++number) ASSERT_TRUE(seat->send(move, {.number = number}));
  step();
  EXPECT_EQ(taken.size(), 1U);
  step(10);
  ASSERT_EQ(taken.size(), 3U);
  EXPECT_EQ(taken.back().number, 3);
}

TEST_F(Inputs, OutOfRangeOrOfAnotherTypeAreNotSent) {
  Seat& seat = join();
  EXPECT_TRUE(mentions(seat->send(move, {.x = 7}).error().message, {R"(member "x" of input "move" is 7)"}));
  EXPECT_EQ(failure(seat->control(move, {.number = -1})), ErrorCode::invalid_argument);
  const std::array<Value, 2> swapped{std::int64_t{1}, 1.0F};
  EXPECT_EQ(failure(seat->send(seat->manifest()->inputs[0], swapped)), ErrorCode::invalid_argument);
  // A gamepad's axis reaches a little further one way.
  ASSERT_TRUE(seat->send(move, {.x = -32768 / 32767.0F}));
  step(3);
  ASSERT_EQ(taken.size(), 1U);
  EXPECT_EQ(taken[0].x, -1);
}

TEST_F(Inputs, AreNeverRepeatedOrReorderedByTheLink) {
  Seat& seat = join({.delay = 20ms, .jitter = 30ms, .duplication = 0.5, .reordering = 0.2});
  for (int number = 1; number <= 300; ++number) {
    ASSERT_TRUE(seat->send(move, {.number = number}));
    step();
  }
  EXPECT_GT(taken.size(), 200U);
  EXPECT_TRUE(std::ranges::adjacent_find(taken, std::greater_equal{}, &Move::number) == taken.end());
}

TEST_F(Inputs, GoOnPastTheWrapOfTheirCounter) {
  Seat& seat = join();
  for (int number = 0; number < 66'000; ++number) {
    ASSERT_TRUE(seat->send(move, {.number = number}));
    step();
  }
  EXPECT_EQ(taken.size(), 66'000U);
}

TEST_F(Inputs, NeedAConnectionAndAKindThatTheServerHas) {
  EXPECT_EQ(failure(rig().dial()->send(move, {})), ErrorCode::not_connected);
  const auto dance = Schema().input<Move>("dance", {{&Move::x, "x"}});
  EXPECT_EQ(failure(join()->send(dance, {})), ErrorCode::invalid_argument);
}

TEST_F(Players, LookFromTheirPawnAgainWhenTheActorThatTheyFollowEnds) {
  const Player player = rig().player_of(join());
  player.possess(spawn(pawn));
  const Actor missile = spawn(bullet, kFar);
  player.view_from(missile.id());
  EXPECT_EQ(player.viewpoint(), kFar);
  missile.deactivate();
  EXPECT_EQ(player.viewpoint(), kNear);
}

TEST_F(Players, AreNotPutToTheRulesWhenThereIsNoRoom) {
  config.settings.max_players = 1;
  int asked = 0;
  rig().rules.admitting = [&](const JoinRequest& /*request*/) {
    ++asked;
    return Result<void>();
  };
  join();
  EXPECT_EQ(join()->disconnect_reason()->reason, DisconnectReason::server_full);
  EXPECT_EQ(asked, 1);
}

}  // namespace
}  // namespace tidepool::testing
