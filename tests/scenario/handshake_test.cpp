// Who gets in, and what those who do not are told.
#include "common/protocol/control.hpp"

#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

class Handshake : public Scenario {
 protected:
  ::testing::AssertionResult refused(Seat& seat, DisconnectReason reason,
                                     std::initializer_list<std::string_view> parts) {
    step(2);
    const Disconnect* why = seat->disconnect_reason();
    if (why == nullptr) return ::testing::AssertionFailure() << "it got in";
    if (why->reason != reason) return ::testing::AssertionFailure() << to_string(why->reason) << ": " << why->message;
    if (seat.count(EventKind::joined) > 0) return ::testing::AssertionFailure() << "it was told that it had joined";
    return mentions(why->message, parts);
  }

  /// The server's last word to a client that opens with `hello`, or says nothing.
  detail::Control answer_to(const std::optional<detail::Hello>& hello) {
    struct Caller : TransportListener {
      void on_open(PeerId /*peer*/) override { open = true; }
      void on_message(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> bytes) override {
        answer = *detail::ControlCodec().decode(bytes, detail::kMaxServerMessageBytes);
      }
      void on_close(PeerId /*peer*/, CloseReason /*reason*/) override {}
      bool open = false;
      detail::Control answer;
    } caller;
    const auto [transport, peer] = rig().link.dial();
    for (int i = 0; i < 11 * kSecond; ++i) {
      step();
      transport->poll(rig().now(), caller);
      if (std::exchange(caller.open, false) && hello) transport->send(peer, Channel::control, detail::encode(*hello));
    }
    return caller.answer;
  }
};
using Declarations = Scenario;

TEST_F(Handshake, RefusesAnotherVersionAndNamesBoth) {
  for (const std::uint16_t version : {std::uint16_t{1}, std::uint16_t{99}}) {
    const auto why = std::get<Disconnect>(answer_to(detail::Hello{.version = version}));
    EXPECT_EQ(why.reason, DisconnectReason::version_mismatch);
    EXPECT_TRUE(mentions(why.message, {"client speaks protocol " + std::to_string(version),
                                       "server speaks " + std::to_string(kProtocolVersion)}));
  }
}

TEST_F(Handshake, TellsEachOfACrowdThatDoesNotFitThatTheServerIsFullAndCountsThem) {
  config.settings.max_players = 8;
  for (int i = 0; i < 200; ++i) rig().dial(kSlowLink);
  step(4 * kSecond);
  EXPECT_EQ(world().player_count(), 8U);
  EXPECT_EQ(rig().server.stats().refused_joins, 192U);
  for (Seat& seat : rig().seats) {
    if (seat->state() == ConnectionState::joined) continue;
    EXPECT_TRUE(refused(seat, DisconnectReason::server_full, {"the server is full: max_players is 8"}));
  }
}

TEST_F(Handshake, DropsAConnectionThatNeverSaysHello) {
  EXPECT_EQ(std::get<Disconnect>(answer_to({})).reason, DisconnectReason::timed_out);
}

TEST_F(Handshake, RefusesAnotherBuildAndNamesBoth) {
  config.manifest.build = "1.4";
  EXPECT_TRUE(refused(join({}, {.build = "1.3"}), DisconnectReason::build_mismatch, {"1.3", "1.4"}));
  EXPECT_EQ(join({}, {.build = "1.4"})->state(), ConnectionState::joined);
}

TEST_F(Handshake, RefusesAFieldDeclaredDifferentlyAndNamesBoth) {
  Schema wider, retyped, extra;
  wider.field<int>(wider.pool("Pawn"), "health", {.max = 250});
  retyped.field<bool>(retyped.pool("Pawn"), "health");
  extra.field<int>(extra.pool("Pawn"), "mana");
  const auto mismatch = DisconnectReason::schema_mismatch;
  EXPECT_TRUE(refused(rig().join({}, {}, &wider), mismatch, {"health", "0 to 250", "0 to 100", "handshake_test.cpp:"}));
  EXPECT_TRUE(refused(rig().join({}, {}, &retyped), mismatch, {"health", "client has bool", "server has int"}));
  EXPECT_TRUE(refused(rig().join({}, {}, &extra), mismatch, {"mana", "Pawn"}));
  EXPECT_EQ(world().player_count(), 0U);
}

TEST_F(Handshake, LetsAClientThatDeclaresNothingMirrorTheGame) {
  const Actor actor = spawn(pawn);
  const Schema nothing;
  Seat& seat = rig().join({}, {}, &nothing);
  EXPECT_TRUE(mirrors(seat, pawn));
  EXPECT_EQ(seat->find(actor.id())->pool_name(), "Pawn");
}

TEST_F(Handshake, RefusesWhenFullUntilSomeoneLeaves) {
  config.settings.max_players = 1;
  Seat& first = join();
  EXPECT_TRUE(refused(join(), DisconnectReason::server_full, {"max_players is 1"}));
  first->disconnect();
  Seat& next = join();
  EXPECT_EQ(next->state(), ConnectionState::joined);
  EXPECT_NE(next->player_id(), first->player_id());
}

TEST_F(Handshake, LetsTheRulesJudgeThePayload) {
  const Bytes ticket(4096, 7);
  int joins = 0;
  rig().rules.joining = [&](Player /*player*/) { ++joins; };
  rig().rules.admitting = [&](const JoinRequest& request) -> Result<void> {
    if (std::ranges::equal(request.payload, ticket)) return {};
    return refuse("no ticket for " + std::string(request.name));
  };
  EXPECT_TRUE(refused(join(kBadLink, {.name = "guest"}), DisconnectReason::refused, {"no ticket for guest"}));
  EXPECT_TRUE(std::ranges::equal(rig().player_of(join({}, {.payload = ticket})).payload(), ticket));
  EXPECT_EQ(joins, 1);
}

TEST_F(Handshake, EndsWhenNoServerAnswers) {
  EXPECT_TRUE(refused(join({.loss = 1}), DisconnectReason::unreachable, {}));
}

TEST_F(Declarations, OfTheProgramMustAgreeWithTheGameFile) {
  config.manifest.pools.push_back({{.size = 1}, "Crate", {{.name = "weight", .max = 500}}});
  const auto resolve_with = [&](const std::function<void(Schema&, PoolId)>& declare) {
    Schema program;
    declare(program, program.pool("Crate"));
    return failure(resolve(config, program));
  };
  EXPECT_EQ(resolve_with([](Schema& s, PoolId crate) { s.field<int>(crate, "weight"); }), std::nullopt);
  EXPECT_EQ(resolve_with([](Schema& s, PoolId crate) { s.field<int>(crate, "weight", {.max = 500}); }), std::nullopt);
  EXPECT_EQ(resolve_with([](Schema& s, PoolId crate) { s.field<int>(crate, "weight", {.max = 9}); }),
            ErrorCode::mismatch);
  EXPECT_EQ(resolve_with([](Schema& s, PoolId crate) { s.field<float>(crate, "weight"); }), ErrorCode::mismatch);
  EXPECT_EQ(resolve_with([](Schema& s, PoolId crate) { s.field<std::uint8_t>(crate, "weight"); }), ErrorCode::mismatch);
  EXPECT_EQ(resolve_with([](Schema& s, PoolId /*crate*/) { s.pool("Barrel"); }), ErrorCode::mismatch);
}

TEST_F(Declarations, ThatLookMisspeltAreWarnedOf) {
  config.manifest.pools.push_back({{.size = 1}, "Crate", {{.name = "weight", .max = 500}}});
  Schema program;
  const PoolId crate = program.pool("Crate");
  program.field<int>(crate, "wieght");
  program.field<int>(crate, "colour");
  program.field<int>(crate, "height", {.max = 9});
  const std::vector<std::string> warnings = resolve(config, program)->warnings;
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(mentions(warnings[0], {"handshake_test.cpp:", R"("wieght" (did you mean "weight"?))"}));

  program.field<int>(crate, "weight");
  EXPECT_TRUE(resolve(config, program)->warnings.empty());
  program.pool("Crates");
  EXPECT_TRUE(mentions(resolve(config, program).error().message, {R"(did you mean "Crate"?)"}));
}

}  // namespace
}  // namespace tidepool::testing
