// Coming back as the same player: by a fresh join, or by resuming.
#include "tests/security/secure_rig.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {
namespace {

using Takeover = SecureRig;
using EncryptedResume = SecureRig;

TEST_F(Takeover, ATesterWhoseClientCrashedJoinsAFullServerAgainAndHasThePawn) {
  config.settings.max_players = 2;
  std::vector<std::string> story;
  rules.joining = [&](Player player) { story.push_back("join " + player.token()->player); };
  rules.leaving = [&](Player player, const Disconnect& /*why*/) { story.push_back("leave " + player.name()); };
  std::vector<int> pushes;
  rules.ticking = [&] {
    for (const auto& [player, input] : world().inputs(push)) pushes.push_back(input.number);
  };
  const std::string invite = token({.player = "ann", .invite = true});
  TestClient &first = join_with(invite), &bob = join_with(token({.player = "bob"}));
  const Actor own = *player_of(first).pawn();
  own.set(ammo, 17);
  // The new client counts its inputs from the start again, and these leave some waiting.
  for (int i = 0; i < 6; ++i) ASSERT_TRUE(first->send(push, {1}));
  first.crashed = true;
  PlayerId taken;
  rules.admitting = [&](const JoinRequest& request) {
    taken = request.takes_over;
    pushes.clear();
    return Result<void>();
  };

  TestClient& second = join({.payload = {5}, .token = invite});
  ASSERT_EQ(second.ending(), std::nullopt);
  EXPECT_TRUE(second->player_id() == first->player_id() && taken == first->player_id());
  EXPECT_EQ(second->pawn()->id(), own.id());
  EXPECT_EQ(second->pawn()->get(ammo), 17);
  EXPECT_THAT(player_of(second).payload(), ElementsAre(5));
  ASSERT_TRUE(second->send(push, {2}));
  own.set(ammo, 16);
  // Long enough for the old connection to time out.
  step(40 * 30);
  EXPECT_THAT(pushes, ElementsAre(2));
  EXPECT_EQ(second->pawn()->get(ammo), 16);
  EXPECT_EQ(bob->actors(pawn).size(), 2);
  EXPECT_THAT(story, ElementsAre("join ann", "join bob"));
}

TEST_F(Takeover, TheClientThatIsReplacedIsToldSoAndCannotResumeBack) {
  TestClient& first = join_with(token({.player = "ann"}));
  TestClient& second = join_with(token({.player = "ann", .data = {2}}));
  EXPECT_EQ(first.ending(), DisconnectReason::replaced);
  EXPECT_EQ(player_of(second).token()->data, Bytes{2});
  cut(second);
  TestClient& third = join_with(token({.player = "ann"}));
  ASSERT_TRUE(step_until([&] { return second.ending().has_value(); }));
  EXPECT_EQ(second.ending(), DisconnectReason::replaced);
  EXPECT_EQ(third->state(), ConnectionState::joined);
  EXPECT_EQ(world().player_count(), 1);
}

TEST_F(Takeover, InALaterMatchThePlayerDoesNotEnterTwice) {
  const std::string invite = token({.player = "ann", .invite = true});
  TestClient& first = join_with(invite);
  world().levels().reset_match();
  step(10);
  const ActorId own = first->pawn()->id();
  TestClient& second = join_with(invite);
  EXPECT_EQ(second->match().number, 2);
  EXPECT_EQ(second->pawn()->id(), own);
  EXPECT_EQ(second->actors(pawn).size(), 1);
}

TEST_F(Takeover, OneThatTheRulesRefuseLeavesTheFirstClientAlone) {
  TestClient& first = join_with(token({.player = "ann"}));
  rules.admitting = [](const JoinRequest& request) -> Result<void> {
    if (request.takes_over) return refuse("you are playing already");
    return {};
  };
  EXPECT_EQ(join_with(token({.player = "ann"})).ending(), DisconnectReason::refused);
  EXPECT_EQ(first->state(), ConnectionState::joined);
}

TEST_F(Takeover, APlayerThatIsKickedAsItReturnsStartsAnewAndCanBeTakenOverInTurn) {
  const std::string invite = token({.player = "ann", .invite = true});
  TestClient& first = join_with(invite);
  rules.admitting = [&](const JoinRequest& request) {
    world().find(request.takes_over)->kick("start again");
    return Result<void>();
  };
  TestClient& second = join_with(invite);
  rules.admitting = {};
  EXPECT_EQ(first.ending(), DisconnectReason::kicked);
  EXPECT_NE(second->player_id(), first->player_id());
  EXPECT_EQ(join_with(invite)->player_id(), second->player_id());
}

TEST_F(Takeover, AGroupsMembersTakeOverNobodyWhateverTheyCallThemselves) {
  const std::string group = token({.invite = true});
  join_with(token({.player = "ann"}));
  for (const char* name : {"ann", "player", "player", "", ""}) join({.name = name, .token = group});
  EXPECT_EQ(world().player_count(), 6);
  for (const TestClient& test_client : test_clients) EXPECT_EQ(test_client.ending(), std::nullopt);
}

TEST_F(EncryptedResume, NeedsNoTokenSoItWorksOnceThatIsUsedAndExpired) {
  faults = {.delay = 40ms, .jitter = 30ms, .loss = 0.1, .duplication = 0.1, .reordering = 0.1};
  TestClient& ann = join_with(token({.player = "ann"}));
  const Actor own = *player_of(ann).pawn();
  date += 24h;
  for (int round = 1; round <= 3; ++round) {
    cut(ann);
    own.set(health, round);
    ASSERT_TRUE(step_until([&] { return ann.ending() || ann->pawn()->get(health) == round; }));
    ASSERT_EQ(ann.ending(), std::nullopt);
  }
  EXPECT_EQ(server->stats().resumes, 3);
}

TEST_F(EncryptedResume, TheSecretIsShownToNoOtherServerWithAKeyOrWithout) {
  for (const bool keyed : {true, false}) {
    if (!keyed) options.key.reset();
    start();
    TestClient& ann = join_with(keyed ? token({.player = "ann"}) : "");
    if (keyed) options.key = ServerKey::generate();
    start();
    ASSERT_TRUE(step_until([&] { return ann.ending().has_value(); }));
    EXPECT_EQ(ann.ending(), DisconnectReason::not_resumed);
    EXPECT_THAT(ann.message(), HasSubstr("another has taken its address"));
    EXPECT_EQ(link.bytes_sent(ann.peers.back(), Direction::to_server), 36) << "the offer, and no more";
  }
}

TEST_F(EncryptedResume, TheSecretIsNotSentInTheClear) {
  PeerId plain = 0;
  const auto redial = [&]() -> Result<std::unique_ptr<Transport>> {
    auto end = link.dial();
    plain = end.peer;
    return std::move(end.transport);
  };
  TestClient& ann = join({.redial = redial, .token = token({.player = "ann"})});
  cut(ann);
  ASSERT_TRUE(step_until([&] { return ann.ending().has_value(); }));
  EXPECT_EQ(ann.ending(), DisconnectReason::not_resumed);
  EXPECT_EQ(link.bytes_sent(plain, Direction::to_server), 0);
}

}  // namespace
}  // namespace tidepool::testing
