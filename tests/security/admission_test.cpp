// Who gets in, and what the others are told.
#include "common/seal/token.hpp"
#include "tests/security/venue.hpp"

namespace tidepool::testing {
namespace {

class Admission : public Venue {
 protected:
  void expect_refusal(const std::string& text, DisconnectReason reason, const std::string& part) {
    rules.admitting = [](const JoinRequest& /*request*/) -> Result<void> { return refuse("the rules were asked"); };
    const Guest& guest = join_with(text);
    ASSERT_EQ(guest.ending(), reason);
    EXPECT_THAT(guest.message(), HasSubstr(part));
    rules.admitting = {};
  }
};

TEST_F(Admission, TheRulesGetWhatTheTokenSaysAndNotWhatTheClientCallsItself) {
  std::string name;
  TokenClaims seen;
  rules.admitting = [&](const JoinRequest& request) {
    name = request.name;
    seen = *request.token;
    return Result<void>();
  };
  // Both at their largest still fit one hello.
  Guest& ann = join({.name = "admin",
                     .payload = Bytes(4096, 9),
                     .token = token({.player = "id-7", .name = "Ann", .data = Bytes(1024, 3)})});
  ASSERT_EQ(ann.ending(), std::nullopt);
  EXPECT_EQ(std::tie(name, seen.player, seen.data), std::tuple("Ann", "id-7", Bytes(1024, 3)));
  EXPECT_EQ(player_of(ann).name(), "Ann");
  EXPECT_EQ(player_of(ann).token()->player, "id-7");
  EXPECT_EQ(player_of(join({.name = "admin", .token = token({.player = "bob"})})).name(), "bob");
  EXPECT_EQ(world().add_player("bot")->token(), nullptr);
}

TEST_F(Admission, AClientWithNoTokenIsRefusedBeforeItLearnsTheBuild) {
  config.manifest.build = "secret-build";
  expect_refusal("", DisconnectReason::token_required, "only holders of a token");
}

TEST_F(Admission, ATokenOrAnInviteWorksUntilTheMomentThatItExpires) {
  for (const bool invite : {false, true}) {
    const TokenClaims claims{.player = "ann", .invite = invite, .lifetime = 60s, .issued = date};
    date += 60s - 1ms;
    EXPECT_EQ(join_with(token(claims)).ending(), std::nullopt);
    date += 1ms;
    expect_refusal(token(claims), DisconnectReason::token_expired, "expired 0 s ago");
    date += 90s;
    expect_refusal(token(claims), DisconnectReason::token_expired, "expired 90 s ago");
  }
}

TEST_F(Admission, AForgedTokenIsRefused) {
  detail::TokenParts parts = *detail::read_token(token({.player = "ann"}));
  parts.pass[40] ^= 1;
  expect_refusal(detail::write_token(parts), DisconnectReason::token_invalid, "has been changed");

  // Anyone can learn the server's public key, and put it before a pass of their own making.
  const std::string foreign = *issue_token(ServerKey::generate(), {.player = "ann", .issued = date});
  parts.pass = detail::read_token(foreign)->pass;
  expect_refusal(detail::write_token(parts), DisconnectReason::token_invalid, "not made with the server's key");
  expect_refusal(foreign, DisconnectReason::wrong_server, "does not have the key");
  EXPECT_THAT(log, HasSubstr("did not join (token_invalid)"));
}

TEST_F(Admission, ASecondUseIsRefusedAndTheFirstIsNotDisturbed) {
  const std::string once = token({.player = "ann"});
  Guest& first = join_with(once);
  expect_refusal(once, DisconnectReason::token_used, "good for one join");
  EXPECT_EQ(first->state(), ConnectionState::joined);
  first->disconnect();
  step(5);
  date -= 1h;
  expect_refusal(once, DisconnectReason::token_used, "good for one join");
}

TEST_F(Admission, OfTwoUsesInOneTickOnlyOneGetsIn) {
  const std::string once = token({.player = "ann"});
  const Guest &one = dial({.token = once}), &other = dial({.token = once});
  step(20);
  EXPECT_EQ(one.ending(), std::nullopt);
  EXPECT_EQ(other.ending(), DisconnectReason::token_used);
}

TEST_F(Admission, ATokenIsNotUsedUpByARefusal) {
  config.settings.max_players = 1;
  const std::string once = token({.player = "ann"});
  expect_refusal(once, DisconnectReason::refused, "the rules were asked");
  Guest& bob = join_with(token({.player = "bob"}));
  expect_refusal(once, DisconnectReason::server_full, "max_players");
  bob->disconnect();
  step(5);
  EXPECT_EQ(join_with(once).ending(), std::nullopt);
}

TEST_F(Admission, WhenItsMemoryIsFullTheServerStillAdmitsNewTokensAndNoUsedOne) {
  options.max_used_tokens = 3;
  const std::string unused = token({.player = "late"}), invite = token({.player = "tester", .invite = true});
  std::vector<std::string> used;
  for (int i = 0; i < 8; ++i) {
    date += 1s;
    ASSERT_EQ(join_with(used.emplace_back(token({.player = "ann"}))).ending(), std::nullopt);
  }
  for (std::size_t i = 0; i < used.size(); ++i)
    expect_refusal(used[i], DisconnectReason::token_used, i < 5 ? "max_used_tokens (3)" : "good for one join");
  expect_refusal(unused, DisconnectReason::token_used, "may have been used");
  EXPECT_EQ(join_with(invite).ending(), std::nullopt);
}

TEST_F(Admission, ARestartForgetsWhichTokensWereUsed) {
  const std::string once = token({.player = "ann"});
  join_with(once);
  start();
  EXPECT_EQ(join_with(once).ending(), std::nullopt);
}

TEST_F(Admission, AServerWithNoKeyAdmitsAnyoneAndIsShownNoToken) {
  options.key.reset();
  Guest &one = join({.name = "ann"}), &other = join({.name = "ann"});
  EXPECT_NE(one->player_id(), other->player_id());
  EXPECT_EQ(player_of(one).token(), nullptr);
  expect_refusal(token({.player = "ann"}), DisconnectReason::wrong_server, "not shown the token");
}

TEST_F(Admission, AKeyOrATokenNeedsASealedTransport) {
  EXPECT_THAT(Server::create(config, rules, link.listen(), options).error().message, HasSubstr("seal_listener"));
  EXPECT_THAT(Client::connect(schema, link.dial().transport, {.token = token({.player = "ann"})}).error().message,
              HasSubstr("seal_dialer"));
  EXPECT_THAT(Client::connect(schema, link.dial().transport, {.token = "let me in"}).error().message,
              HasSubstr("the token is not one of Tidepool's"));
}

TEST_F(Admission, TheLogHidesASecretThatAClientGaveAsItsName) {
  join({.name = key.text(), .token = token({.invite = true})});
  EXPECT_THAT(log, HasSubstr("\"tidepool-key-1.[hidden]\" joined"));
}

}  // namespace
}  // namespace tidepool::testing
