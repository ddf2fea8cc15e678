// Who gets in, and what the others are told.
#include "common/net/crypto/token.hpp"
#include "tests/security/secure_rig.hpp"

namespace tidepool::testing {
namespace {

class Admission : public SecureRig {
 protected:
  void expect_refusal(const std::string& text, DisconnectReason reason, const std::string& part) {
    rules.admitting = [](const JoinRequest& /*request*/) -> Result<void> { return refuse("the rules were asked"); };
    const TestClient& test_client = join_with(text);
    ASSERT_EQ(test_client.ending(), reason);
    EXPECT_THAT(test_client.message(), HasSubstr(part));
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
  TestClient& ann = join({.name = "admin",
                          .payload = Bytes(4096, 9),
                          .token = token({.player = "id-7", .name = "Ann", .data = Bytes(1024, 3)})});
  ASSERT_EQ(ann.ending(), std::nullopt);
  EXPECT_EQ(std::tie(name, seen.player, seen.data), std::tuple("Ann", "id-7", Bytes(1024, 3)));
  EXPECT_EQ(player_of(ann).name(), "Ann");
  EXPECT_EQ(player_of(ann).token()->player, "id-7");
  EXPECT_EQ(world().add_player("bot")->token(), nullptr);
}

TEST_F(Admission, ATokenWithNoNameShowsNobodyItsAccountId) {
  TestClient& other = join_with(token({.player = "ann"}));
  TestClient& named = join({.name = "Bob", .token = token({.player = "bob@example.com"})});
  TestClient& nameless = join_with(token({.player = "cy@example.com"}));
  EXPECT_EQ(other->find(named->player_id())->name(), "Bob");
  EXPECT_EQ(other->find(nameless->player_id())->name(), "");
  EXPECT_EQ(player_of(named).token()->player, "bob@example.com");
}

TEST_F(Admission, AClientWithNoTokenIsRefusedBeforeItLearnsTheBuild) {
  config.manifest.build = "secret-build";
  expect_refusal("", DisconnectReason::token_required, "only holders of a token");
}

TEST_F(Admission, ATokenOrAnInviteWorksUntilTheMomentThatItExpires) {
  start();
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
  parts.private_token[40] ^= 1;
  expect_refusal(detail::write_token(parts), DisconnectReason::token_invalid, "has been changed");

  // Anyone can learn the server's public key, and put it before a private token of their own making.
  const std::string foreign = *issue_token(ServerKey::generate(), {.player = "ann", .issued = date});
  parts.private_token = detail::read_token(foreign)->private_token;
  expect_refusal(detail::write_token(parts), DisconnectReason::token_invalid, "not made with the server's key");
  expect_refusal(foreign, DisconnectReason::wrong_server, "does not have the key");
  EXPECT_THAT(log, HasSubstr("did not join (token_invalid)"));
}

TEST_F(Admission, ASecondUseIsRefusedAndTheFirstIsNotDisturbed) {
  const std::string once = token({.player = "ann"});
  TestClient& first = join_with(once);
  expect_refusal(once, DisconnectReason::token_used, "good for one join");
  EXPECT_EQ(first->state(), ConnectionState::joined);
  first->disconnect();
  step(5);
  date -= 1h;
  expect_refusal(once, DisconnectReason::token_used, "good for one join");
}

TEST_F(Admission, OfTwoUsesInOneTickOnlyOneGetsIn) {
  const std::string once = token({.player = "ann"});
  const TestClient &one = dial({.token = once}), &other = dial({.token = once});
  step(20);
  EXPECT_EQ(one.ending(), std::nullopt);
  EXPECT_EQ(other.ending(), DisconnectReason::token_used);
}

TEST_F(Admission, ATokenIsNotUsedUpByARefusal) {
  config.settings.max_players = 1;
  const std::string once = token({.player = "ann"});
  expect_refusal(once, DisconnectReason::refused, "the rules were asked");
  TestClient& bob = join_with(token({.player = "bob"}));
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

TEST_F(Admission, ATokenThatWasUsedDoesNotWorkAfterARestart) {
  const std::string once = token({.player = "ann"}), invite = token({.player = "bob", .invite = true});
  ASSERT_EQ(join_with(once).ending(), std::nullopt);
  date += 1s;
  start();
  expect_refusal(once, DisconnectReason::token_used, "before the server started");
  EXPECT_EQ(join_with(invite).ending(), std::nullopt);
  EXPECT_EQ(join_with(token({.player = "ann"})).ending(), std::nullopt);
}

TEST_F(Admission, ATokenFromABackendWhoseClockIsAheadWaitsSoThatNoRestartRevivesIt) {
  start();
  const std::string early = token({.player = "ann", .issued = date + 2s});
  TestClient& ann = dial({.token = early});
  step(30);
  EXPECT_EQ(ann->state(), ConnectionState::connecting);
  date += 2s;
  step(5);
  EXPECT_EQ(ann->state(), ConnectionState::joined);
  date += 1ms;
  start();
  expect_refusal(early, DisconnectReason::token_used, "before the server started");
  expect_refusal(token({.player = "bob", .issued = date + 60s}), DisconnectReason::token_invalid, "60 s in the future");
}

TEST_F(Admission, StrangersCannotFloodTheLogAndEachLineHasTheirAddress) {
  TestClient& silent =
      dial({.token = token({.player = "ann"})}, [](Direction way, Channel /*channel*/, const Bytes& bytes) {
        return way == Direction::to_server && bytes.size() > 36 ? std::vector<Bytes>() : std::vector<Bytes>{bytes};
      });
  step(5);
  silent.client.reset();
  silent.crashed = true;
  step(5);
  EXPECT_THAT(log, HasSubstr("a client at memory:1 did not join"));
  for (int i = 0; i < 300; ++i) join_with("").crashed = true;
  EXPECT_LT(std::ranges::count(log, '\n'), 120);
  step(11 * 30);
  join_with("");
  EXPECT_THAT(log, HasSubstr("such lines were left out"));
  join({.name = "Ann", .token = token({.player = "ann"})});
  EXPECT_THAT(log, HasSubstr("\"Ann\" joined"));
}

TEST_F(Admission, ServersThatShareAKeyAdmitASingleUseTokenOnlyWhereItIsNamed) {
  options.name = "pod-a";
  options.require_named_tokens = true;
  const std::string for_b = token({.player = "ann", .server = "pod-b"});
  expect_refusal(for_b, DisconnectReason::wrong_server, "another server, \"pod-b\"");
  expect_refusal(token({.invite = true, .server = "pod-b"}), DisconnectReason::wrong_server, "another server");
  expect_refusal(token({.player = "ann"}), DisconnectReason::token_invalid, "must name it");
  EXPECT_EQ(join_with(token({.invite = true})).ending(), std::nullopt);
  server->set_name("pod-b");
  EXPECT_EQ(join_with(for_b).ending(), std::nullopt);
  expect_refusal(for_b, DisconnectReason::token_used, "good for one join");
}

TEST_F(Admission, AClientWithNoTokenCanPinTheServersKey) {
  options.allow_anonymous = true;
  EXPECT_EQ(join({.server_key = key.public_key() + "\r\n"}).ending(), std::nullopt);
  const TestClient& wary = join({.server_key = ServerKey::generate().public_key()});
  EXPECT_EQ(wary.ending(), DisconnectReason::wrong_server);
  EXPECT_EQ(link.bytes_sent(wary.peers.back(), Direction::to_server), 36) << "the offer, and no more";
  EXPECT_EQ(player_of(join_with(token({.player = "ann"}))).token()->player, "ann");

  const auto error = [&](const ClientOptions& given) {
    return Client::connect(schema, link.dial().transport, given).error().message;
  };
  EXPECT_THAT(error({.server_key = key.public_key()}), HasSubstr("seal_dialer"));
  EXPECT_THAT(error({.server_key = key.fingerprint()}), HasSubstr("64 hex digits"));
  EXPECT_THAT(error({.server_key = key.text()}), HasSubstr("[hidden]"));
  EXPECT_THAT(error({.token = token({.invite = true}), .server_key = ServerKey::generate().public_key()}),
              HasSubstr("another key"));
}

TEST_F(Admission, AServerWithNoKeyAdmitsAnyoneAndIsShownNoToken) {
  options.key.reset();
  TestClient &one = join({.name = "ann"}), &other = join({.name = "ann"});
  EXPECT_NE(one->player_id(), other->player_id());
  EXPECT_EQ(player_of(one).token(), nullptr);
  expect_refusal(token({.player = "ann"}), DisconnectReason::wrong_server, "told nothing");
}

TEST_F(Admission, AKeyOrATokenNeedsAnEncryptedTransport) {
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
