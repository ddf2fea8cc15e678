// What users stored with each release must mean the same to this build. docs/compatibility.md has the promise.
#include <gtest/gtest.h>

#include "common/net/crypto/token.hpp"
#include "tests/release/transcript.hpp"

namespace tidepool::testing {
namespace {

class Release : public ::testing::TestWithParam<const char*> {
 protected:
  /// Names the first line that differs, since the whole would fill pages.
  void expect_lines(const Text& heard, const std::string& name) const {
    const Text kept = read_lines(folder / name);
    for (std::size_t i = 0; i < std::min(heard.size(), kept.size()); ++i)
      ASSERT_EQ(heard[i], kept[i]) << name << ":" << i + 1;
    EXPECT_EQ(heard.size(), kept.size()) << name;
  }

  std::filesystem::path folder = std::filesystem::path(TIDEPOOL_RELEASES) / GetParam();
  ServerKey key = *ServerKey::load(folder / "sample.key");
};

TEST_P(Release, ItsRecordingsPlay) {
  expect_lines(hear_replay(folder / "client.tprec"), "client.tprec.txt");
  expect_lines(hear_replay(folder / "server.tprec"), "server.tprec.txt");
}

TEST_P(Release, ASeekInItsRecordingFindsWhatPlayingThroughDoes) {
  const auto state_after = [&](bool seeks) {
    Client client = *Client::open_replay(Schema(), (folder / "server.tprec").string());
    Replay& replay = *client.replay();
    replay.set_holds_at_end(true);
    replay.set_paused(true);
    while (client.state() == ConnectionState::connecting) client.poll({});
    if (seeks) replay.seek(replay.info().length);
    while (replay.seeking() || !replay.at_end()) {
      if (!seeks) replay.step();
      client.poll({});
    }
    return state_of(client);
  };
  EXPECT_GT(state_after(true).size(), 10U);
  EXPECT_EQ(state_after(true), state_after(false));
}

TEST_P(Release, ItsTokenOpensWithItsKey) {
  const auto token = detail::read_token(*load_token(folder / "sample.token"));
  EXPECT_EQ(token->server, detail::identity_of(key).public_key);
  const TokenClaims claims =
      detail::decrypt_private_token(token->private_token, detail::claims_key_of(key)).value().claims;
  EXPECT_EQ(std::tie(claims.player, claims.name, claims.data, claims.lifetime),
            std::tuple("account-1", "first", Bytes{1, 2}, std::chrono::minutes(5)));
}

INSTANTIATE_TEST_SUITE_P(Each, Release, ::testing::Values("0.1.0", "0.2.0"));

}  // namespace
}  // namespace tidepool::testing
