// A session on a wire that is watched, and that changes and repeats what it carries.
#include <numeric>

#include "common/net/crypto/token.hpp"
#include "tests/security/secure_rig.hpp"

namespace tidepool::testing {
namespace {

class BadWire : public SecureRig {
 protected:
  static constexpr int kRounds = 300;

  /// Each side counts to `kRounds` in events, the client in inputs too, and the server in a field.
  void converse(TestClient& test_client) {
    std::vector<int> at_client, at_server, all(kRounds);
    const auto hearing = test_client->on_event(told, [&](const Push& event) { at_client.push_back(event.number); });
    const auto serving =
        world().on_event(asked, [&](Player /*from*/, const Push& event) { at_server.push_back(event.number); });
    rules.ticking = [&] {
      for (const auto& [player, input] : world().inputs(push)) pushes.push_back(input.number);
    };
    const Player player = player_of(test_client);
    std::iota(all.begin(), all.end(), 0);
    for (const int number : all) {
      ASSERT_TRUE(player.send(told, {number}) && test_client->send(asked, {number}) &&
                  test_client->send(push, {number}));
      player.pawn()->set(health, number);
      step();
    }
    test_client.tampering = {};
    step(300);
    ASSERT_EQ(test_client->state(), ConnectionState::joined);
    EXPECT_EQ(at_client, all);
    EXPECT_EQ(at_server, all);
    EXPECT_EQ(test_client->pawn()->get(health), kRounds - 1);
  }

  /// An earlier message from either side, a changed or shortened one, or junk.
  Bytes false_message(const Bytes& real) {
    const auto any = [&](std::size_t count) { return random.below(static_cast<std::uint32_t>(count)); };
    Bytes bytes = real;
    const std::uint32_t kind = any(4);
    if (kind == 0 && !earlier.empty()) return earlier[any(earlier.size())];
    if (kind == 1 || real.empty()) {
      bytes.resize(1 + any(200));
      for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(any(256));
    } else if (kind == 2) {
      bytes.resize(any(bytes.size()));
    } else {
      bytes[any(bytes.size())] ^= static_cast<std::uint8_t>(1U << any(8));
    }
    return bytes;
  }

  Random random{1};
  std::vector<Bytes> earlier;
  std::vector<int> pushes;
};

TEST_F(BadWire, ReplayedChangedAndJunkStatePacketsAreDroppedAndCounted) {
  TestClient& ann = join_with(token({.player = "ann"}));
  std::uint64_t false_to_server = 0;
  ann.tampering = [&](Direction direction, Channel channel, const Bytes& real) {
    if (channel == Channel::control) return std::vector<Bytes>{real};
    std::vector<Bytes> arriving{false_message(real), false_message(real), real, real};
    earlier.push_back(real);
    if (direction == Direction::to_server) false_to_server += 3;
    return arriving;
  };
  converse(ann);
  EXPECT_EQ(pushes.size(), kRounds);
  EXPECT_GE(false_to_server, 3 * kRounds);
  EXPECT_EQ(server->stats().rejected_packets, false_to_server);
  EXPECT_EQ(server->stats().lost_packets, 0);
  EXPECT_EQ(ann.peers.size(), 1);
}

TEST_F(BadWire, AFalseControlMessageCostsAResumeAndNoEventIsLostOrRepeated) {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    random = Random(seed);
    faults = {.delay = seed % 2 * 40ms};
    test_clients.clear();
    start();
    TestClient& ann = join_with(token({.player = "ann"}));
    ann.tampering = [&](Direction /*direction*/, Channel channel, const Bytes& real) {
      std::vector<Bytes> arriving{real};
      if (channel == Channel::control && random.chance(0.02)) {
        arriving.insert(arriving.begin(), false_message(real));
        if (random.chance(0.5)) arriving.pop_back();
      }
      earlier.push_back(real);
      return arriving;
    };
    converse(ann);
    EXPECT_GT(server->stats().resumes, 0);
  }
}

TEST_F(BadWire, AClientThatCannotResumeIsToldOfTheTampering) {
  TestClient& ann = join({.resume_after = 0s, .token = token({.player = "ann"})});
  link.inject(ann.peers[0], Direction::to_server, Channel::control, Bytes(30, 1));
  step(5);
  EXPECT_EQ(ann.ending(), DisconnectReason::bad_message);
  EXPECT_THAT(ann.message(), HasSubstr("changed on its way"));
  EXPECT_EQ(world().player_count(), 0);
}

TEST_F(BadWire, APlayerThatDoesNotResumeAfterTamperingIsKeptForItsGraceOnly) {
  config.settings.resume_grace = 3;
  TestClient& ann = join_with(token({.player = "ann"}));
  ann.crashed = true;
  link.inject(ann.peers[0], Direction::to_server, Channel::control, Bytes(30, 1));
  step(85);
  EXPECT_EQ(world().player_count(), 1);
  step(10);
  EXPECT_EQ(world().player_count(), 0);
}

TEST_F(BadWire, AWatcherReadsNothingAndGainsNothingByRepeatingAWholeJoin) {
  Bytes everything;
  std::vector<Bytes> said;
  const auto watch = [&](Direction direction, Channel channel, const Bytes& real) {
    everything.insert(everything.end(), real.begin(), real.end());
    if (direction == Direction::to_server && channel == Channel::control) said.push_back(real);
    return std::vector<Bytes>{real};
  };
  const std::string invite = token({.player = "annabelle", .invite = true});
  TestClient& ann = join({.payload = bytes_in("open sesame"), .token = invite}, watch);
  const Bytes private_token = detail::read_token(invite)->private_token;
  for (std::size_t at = 0; at + 6 <= private_token.size(); ++at)
    EXPECT_FALSE(holds(everything, WireBytes(private_token).subspan(at, 6)));
  for (const char* word : {"sesame", "nabell", "health"}) EXPECT_FALSE(holds(everything, bytes_in(word))) << word;

  const auto [watcher, peer] = link.dial();
  MessageLog received;
  watcher->poll(now, received);
  step();
  watcher->poll(now, received);
  ASSERT_GE(said.size(), 2);
  for (const Bytes& message : said) watcher->send(peer, Channel::control, message);
  step(5);
  watcher->poll(now, received);
  EXPECT_THAT(received.control, ElementsAre(::testing::SizeIs(83), Bytes()))
      << "an answer, and the notice of tampering";
  EXPECT_THAT(received.closed, ElementsAre(CloseReason::closed));
  EXPECT_EQ(ann->state(), ConnectionState::joined);
}

}  // namespace
}  // namespace tidepool::testing
