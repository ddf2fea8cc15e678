// Many matches in one real server.
#include <csignal>

#include "tests/playtest/agones/mock_sidecar.hpp"
#include "tests/playtest/operator.hpp"
#include "tidepool/client.hpp"
#include "tidepool/udp.hpp"

namespace tidepool::testing {
namespace {

using ::testing::Not;

bool has_in_match(const Operator& op, const std::string& match, std::size_t clients) {
  return eventually([&] {
    const Answer answer = op.get("/api/v1/clients?match=" + match);
    return answer.status == 200 && answer.json()["clients"].size() == clients;
  });
}

bool ticks_on(const Operator& op, const std::string& match) {
  const std::int64_t tick = op.api("status?match=" + match)["tick"];
  return eventually([&] { return op.api("status?match=" + match)["tick"] > tick + 10; });
}

Child join_match(const Operator& op, const std::string& match, const std::string& bots = "1") {
  return start_client(op.server, {"--match", match, "--bots", bots, "--duration", "60", "--payload", "sesame"});
}

TEST(Matches, PlayApartAndEndingOneDisturbsNoOther) {
  const Folder recordings;
  Operator op({"--matches", "2", "--record", recordings.path()});
  EXPECT_TRUE(eventually([&] { return op.get("/readyz").status == 200; }));
  EXPECT_EQ(op.ctl({"start-match", "red"}).wait(), 0);
  EXPECT_EQ(op.api("status?match=red")["tick"], 0) << "it waits for its first player";
  Child red = join_match(op, "red", "2"), blue = join_match(op, "blue", "3");
  ASSERT_TRUE(has_in_match(op, "red", 2) && has_in_match(op, "blue", 3)) << op.server.errors();
  EXPECT_TRUE(join_match(op, "green").says("the server is running all 2 of its matches"));
  EXPECT_TRUE(eventually(
      [&] { return op.get("/metrics").body.find("tidepool_clients{match=\"blue\"} 3") != std::string::npos; }));
  Child status = op.ctl({"status", "--match", "blue"});
  EXPECT_EQ(status.wait(), 0);
  EXPECT_THAT(status.output(), HasSubstr(R"("clients": 3)"));

  EXPECT_EQ(op.ctl({"end-match", "red", "--reason", "time for tea"}).wait(), 0);
  EXPECT_EQ(red.wait(), 0);
  EXPECT_THAT(red.errors(), HasSubstr("time for tea"));
  EXPECT_TRUE(ticks_on(op, "blue") && has_in_match(op, "blue", 3));
  EXPECT_EQ(op.api("matches")["matches"].size(), 1);

  op.server.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
  EXPECT_EQ(blue.wait(), 0);
  EXPECT_THAT(blue.errors(), HasSubstr("SIGTERM"));
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(recordings.path())) {
    files += file.path().string().ends_with("-red.tprec") || file.path().string().ends_with("-blue.tprec") ? 1 : 0;
    EXPECT_EQ(Child(TIDEPOOL_CLIENT, {"--replay", file.path()}).wait(), 0);
  }
  EXPECT_EQ(files, 2);
}

TEST(Matches, ATokenStartsItsOwnAndNoOther) {
  const Folder folder;
  const ServerKey key = ServerKey::generate();
  const Operator op({"--matches", "4", "--key-file", folder.write("key", key.text()), "--allow-anonymous"});
  const auto join = [&](const std::string& token, const std::string& match = "") {
    return start_client(op.server, {"--token", token, "--match", match, "--duration", "60"});
  };
  const std::string token = *issue_token(key, {.player = "ann", .match = "red"});
  EXPECT_TRUE(join(token, "blue").says(R"(joining match "blue" needs a token for it)"));
  Child ann = join(token);
  ASSERT_TRUE(has_in_match(op, "red", 1)) << ann.errors();
  EXPECT_TRUE(join_match(op, "red").says("needs a token for it"));

  // The token stays used when its match has gone.
  EXPECT_EQ(op.post("matches/end", R"({"name": "red"})").status, 200);
  EXPECT_EQ(ann.wait(), 0);
  EXPECT_TRUE(join(token).says("has been used"));
  EXPECT_EQ(op.api("matches")["matches"].size(), 0);

  const Child guest = start_client(op.server, {"--duration", "60"});
  EXPECT_TRUE(has_in_match(op, "default", 1));
}

TEST(Matches, AClientResumesIntoItsOwn) {
  const Operator op({"--matches", "2"});
  const Child other = join_match(op, "red");
  ClientOptions options{
      .address = op.server.address(), .resume_after = std::chrono::milliseconds(300), .match = "blue"};
  auto client = Client::connect({}, options);
  const auto polls_until = [&](const std::function<bool()>& done) {
    return eventually([&] {
      client->poll(steady_now());
      return done();
    });
  };
  ASSERT_TRUE(polls_until([&] { return client->complete_tick() > 0; }));
  client->simulate({.loss = 1});
  ASSERT_TRUE(polls_until([&] { return client->state() == ConnectionState::resuming; }));
  client->simulate({});
  EXPECT_TRUE(polls_until([&] { return client->stats().resumes == 1; }));
  EXPECT_TRUE(has_in_match(op, "blue", 1) && has_in_match(op, "red", 1));
}

TEST(Matches, OneThatHangsStopsNoOther) {
  const Folder folder;
  const std::string table = folder.write("pools.csv", "Name,ActorClass,PoolSize\nIce,/Game/Ice,1\n");
  Operator op({"--matches", "2", table}, TIDEPOOL_OWN_SERVER);
  const Child red = join_match(op, "red"), blue = join_match(op, "blue");
  ASSERT_TRUE(has_in_match(op, "red", 1) && has_in_match(op, "blue", 1));
  EXPECT_EQ(op.post("spawn?match=red", R"({"pool": "Ice"})").status, 200);
  EXPECT_TRUE(eventually([&] { return op.api("matches")["matches"][1]["stuck"] == true; }));
  EXPECT_TRUE(ticks_on(op, "blue"));
  EXPECT_EQ(op.get("/healthz").status, 200);
  EXPECT_EQ(op.get("/api/v1/status?match=red").status, 503);
  EXPECT_EQ(op.post("matches/end", R"({"name": "red"})").status, 200);
  EXPECT_THAT(op.post("matches/start", R"({"name": "red"})").body, HasSubstr("is still ending"));
  EXPECT_EQ(op.post("matches/start", R"({"name": "green"})").status, 200);
  op.server.signal(SIGUSR1);
  op.server.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
}

TEST(Matches, ThatThrowGoOn) {
  const Folder folder;
  const Operator op({"--matches", "2", folder.write("game.toml", "[game]\nname = \"throwing\"\n")},
                    TIDEPOOL_OWN_SERVER);
  const Child red = join_match(op, "red");
  EXPECT_TRUE(op.server.says("[red] the game's code threw an exception: no tick"));
  EXPECT_TRUE(ticks_on(op, "red"));
}

TEST(Matches, OneThatThrowsAsItStartsStopsNoOther) {
  const Operator op({"--matches", "2"}, TIDEPOOL_OWN_SERVER);
  const Child red = join_match(op, "red");
  ASSERT_TRUE(has_in_match(op, "red", 1));
  op.server.signal(SIGUSR2);
  op.server.signal(SIGHUP);
  EXPECT_TRUE(op.server.says("the game goes on as it was: the game's code threw an exception: no leaves"));
  EXPECT_THAT(op.post("matches/start", R"({"name": "blue"})").body, HasSubstr("no leaves"));
  EXPECT_TRUE(ticks_on(op, "red"));
}

TEST(Matches, ConnectionsThatSayNothingKeepNobodyOut) {
  struct Silent : TransportListener {
    std::unique_ptr<Transport> transport;
    bool opened = false;
    void on_open(PeerId /*peer*/) override { opened = true; }
    void on_message(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> /*bytes*/) override {}
    void on_close(PeerId /*peer*/, CloseReason /*reason*/) override {}
  };
  const Folder folder;
  const Operator op({"--matches", "1", folder.write("game.toml", "[server]\nmax_players = 1\n")});
  // The listener has 33 slots, and a dial gives up sooner than a silent peer is timed out.
  std::vector<Silent> peers(50);
  for (Silent& newest : peers) {
    newest.transport = *dial_udp(op.server.address());
    ASSERT_TRUE(eventually([&] {
      for (Silent& peer : std::span(peers.data(), &newest + 1)) {
        peer.transport->poll(steady_now(), peer);
        peer.transport->flush();
      }
      return newest.opened;
    }));
  }
}

TEST(Matches, EndWhenIdleAndADrainWaitsForTheLast) {
  Operator op({"--matches", "3", "--match-idle-timeout", "1"});
  const Child red = join_match(op, "red");
  ASSERT_TRUE(has_in_match(op, "red", 1));
  EXPECT_EQ(op.post("drain").status, 200);
  EXPECT_EQ(op.get("/readyz").status, 503);
  EXPECT_TRUE(join_match(op, "blue").says("draining"));
  red.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
  EXPECT_THAT(op.server.errors(), HasSubstr("[red] stopping: the match has had no player for 1 s"));
}

TEST(Matches, AReloadReachesRunningAndNewOnes) {
  const Folder folder;
  const std::string table = folder.write("pools.csv", "Name,ActorClass,PoolSize\nRock,/Game/Rock,1\n");
  const Operator op({"--matches", "2", table});
  const auto size_in = [&](const std::string& match) { return op.api("pools?match=" + match)["pools"][0]["size"]; };
  ASSERT_EQ(op.post("matches/start", R"({"name": "old"})").status, 200);
  folder.write("pools.csv", "Name,ActorClass,PoolSize\nRock,/Game/Rock,ten\n");
  EXPECT_EQ(op.post("reload").status, 422);
  folder.write("pools.csv", "Name,ActorClass,PoolSize\nRock,/Game/Rock,7\n");
  op.server.signal(SIGHUP);
  EXPECT_TRUE(eventually([&] { return size_in("old") == 7; }));
  ASSERT_EQ(op.post("matches/start", R"({"name": "new"})").status, 200);
  EXPECT_EQ(size_in("new"), 7);
}

TEST(Matches, WrongCallsSayWhy) {
  const Operator op({"--matches", "1"}), single;
  EXPECT_THAT(op.get("/api/v1/pools").body, HasSubstr("name one with ?match=NAME"));
  EXPECT_EQ(op.get("/api/v1/pools?match=nope").status, 404);
  EXPECT_THAT(op.post("matches/start", R"({"name": "../up"})").body, HasSubstr("expected 1 to 63 ASCII letters"));
  EXPECT_EQ(op.post("matches/start", R"({"name": "one"})").status, 200);
  EXPECT_THAT(op.post("matches/start", R"({"name": "one"})").body, HasSubstr("running already"));
  EXPECT_EQ(op.post("matches/start", R"({"name": "two"})").status, 409);
  EXPECT_THAT(op.call("GET", "/api/v1/matches").body, Not(HasSubstr("\"one\"")));
  EXPECT_THAT(single.get("/api/v1/matches").body, HasSubstr("start it with --matches"));
  EXPECT_EQ(start_server({"--matches", "2", "--record", "one.tprec"}).wait(), 2);
}

TEST(Matches, AreCountedForAgones) {
  const MockSidecar sidecar;
  const Operator op({"--matches", "5", "--agones-port", std::to_string(sidecar.port())});
  const Child red = join_match(op, "red", "2");
  EXPECT_TRUE(eventually([&] { return sidecar.counter() == R"({"count":"1","capacity":"5"})"; })) << sidecar.counter();
  EXPECT_GT(sidecar.calls("/v1beta1/counters/matches"), 0);
  EXPECT_EQ(sidecar.calls("/v1beta1/counters/players"), 0);
}

TEST(Threads, AServerWithANetworkThreadAndWorkersPlaysAndStops) {
  Operator op({"--threads", "4"});
  Child bots = start_client(op.server, {"--bots", "12", "--mirrors", "2", "--duration", "60"});
  ASSERT_TRUE(op.has_clients(12));
  EXPECT_TRUE(eventually([&] { return op.api("clients")["clients"][11]["round_trip"].is_number(); }));
  op.server.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
  EXPECT_EQ(bots.wait(), 0) << bots.errors();
}

}  // namespace
}  // namespace tidepool::testing
