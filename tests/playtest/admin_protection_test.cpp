// The admin interface of the real server, against those who may not call it and a tick that has stopped.
#include <csignal>
#include <deque>

#include "server/http/service.hpp"
#include "tests/playtest/operator.hpp"
#include "tests/playtest/raw_socket.hpp"

namespace tidepool::testing {
namespace {

TEST(AdminProtection, ACallWithNoTokenOrAWrongOneGets401AndDoesNothing) {
  const Operator op;
  for (const std::string name : {"spawn", "kick", "reload", "drain"}) {
    const Answer bare = op.call("POST", "/api/v1/" + name, "{}");
    EXPECT_EQ(bare.status, 401);
    EXPECT_EQ(bare.headers.at("WWW-Authenticate"), "Bearer");
    EXPECT_EQ(op.call("POST", "/api/v1/" + name, "{}", {{"Authorization", "Bearer not-the-right-token"}}).status, 401);
    EXPECT_EQ(
        op.call("GET", "/api/v1/" + name, "", {{"Authorization", std::string("Bearer ") + Operator::kToken}}).status,
        405);
  }
  for (const std::string path : {"/metrics", "/api/v1/status", "/api/v1/clients", "/api/v1/actors/1", "/nothing"})
    EXPECT_EQ(op.call("GET", path).status, 401) << path;
  for (const std::string path : {"/", "/healthz"}) EXPECT_EQ(op.call("GET", path).status, 200) << path;
  EXPECT_EQ(op.api("status")["draining"], false);
  EXPECT_THAT(op.server.errors(), ::testing::Not(HasSubstr(Operator::kToken)));
}

TEST(AdminProtection, TheTokenWorksThroughAProxyThatRewritesTheHost) {
  const Operator op;
  auto headers = bearer(Operator::kToken);
  headers["Origin"] = "http://playtest.example";
  EXPECT_EQ(op.call("POST", "/api/v1/reload", "{}", headers).status, 200);
  // What a browser asks before it lets another site's page send a token.
  const Answer preflight = op.call("OPTIONS", "/api/v1/reload", "", {{"Origin", "http://elsewhere.example"}});
  EXPECT_EQ(preflight.status, 401);
  EXPECT_FALSE(preflight.headers.contains("Access-Control-Allow-Origin"));
}

TEST(AdminProtection, RefusedCallsAddNothingToTheLog) {
  Operator op({"--status-interval", "0", "--log-level", "debug"});
  const std::size_t before = op.server.errors().size();
  for (int round = 0; round < 20; ++round) {
    EXPECT_EQ(op.call("POST", "/api/v1/reload", "{}", bearer("not-the-right-token")).status, 401);
    EXPECT_THAT(RawCall(op.port, "junk\r\n\r\n").answer(), HasSubstr(" 400 "));
  }
  op.server.signal(SIGTERM);
  ASSERT_EQ(op.server.wait(), 0);
  EXPECT_EQ(std::ranges::count(op.server.errors().substr(before), '\n'), 2) << "it says that it stops, and has stopped";
}

TEST(AdminProtection, ALongRangeHeaderDoesNotCrashAServerWithASmallStack) {
  const Folder folder;
  const std::string script = folder.write("server", "#!/bin/sh\nulimit -s 2048\nexec " TIDEPOOL_SERVER " \"$@\"\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  const Operator op({}, script);
  std::string ranges = "bytes=0-1";
  while (ranges.size() < 8000) ranges += ",0-1";
  for (const std::string& value : {ranges, "bytes=" + std::string(8000, '0') + "-"})
    EXPECT_EQ(op.call("GET", "/healthz", "", {{"Range", value}}).body, "ok\n");
}

TEST(AdminProtection, HealthWaitsForNoIdleConnection) {
  const Operator op;
  std::deque<RawCall> idlers;
  const auto is_open = [](const RawCall& call) {
    return call.say("\r\n") && call.answer().starts_with("HTTP/1.1 200");
  };
  while (idlers.size() < 40) idlers.emplace_back(op.port, "GET /healthz HTTP/1.1\r\n");
  EXPECT_EQ(op.get("/healthz").status, 200);
  EXPECT_TRUE(is_open(idlers.front())) << "health waited for it to time out";

  idlers.clear();
  while (idlers.size() < detail::HttpService::kMostConnections + 10)
    idlers.emplace_back(op.port, "GET /healthz HTTP/1.1\r\n");
  EXPECT_EQ(op.get("/healthz").status, 200);
  EXPECT_FALSE(is_open(idlers.front())) << "the oldest makes room";
  EXPECT_TRUE(is_open(idlers[40]));
  EXPECT_FALSE(idlers.back().closes_within(Milliseconds(0)));
  EXPECT_TRUE(idlers.back().closes_within(kPatience));
}

TEST(AdminProtection, HealthFailsWhileTheTickIsFrozenAndNoCommandRunsLate) {
  const Folder folder;
  const Operator op({folder.write("game.toml", "pools.Ice = { size = 1, lifespan = 0.05 }\npools.Rock.size = 1")},
                    TIDEPOOL_OWN_SERVER);
  EXPECT_TRUE(eventually([&] { return op.get("/readyz").status == 200; }));
  EXPECT_THAT(op.get("/metrics").body, HasSubstr("pool_size{pool=\"Ice\"} 1"));
  ASSERT_EQ(op.post("spawn", R"({"pool": "Ice"})").status, 200);
  ASSERT_TRUE(eventually([&] { return op.get("/healthz").status == 503; }));
  EXPECT_EQ(op.post("spawn", R"({"pool": "Rock"})").status, 503);
  EXPECT_EQ(op.get("/readyz").status, 503);
  EXPECT_THAT(op.get("/metrics").body, ::testing::ContainsRegex("\ntidepool_last_tick_age_seconds [2-9]"));
  EXPECT_EQ(op.ctl({"health"}).wait(), 1);

  op.server.signal(SIGUSR1);
  ASSERT_TRUE(eventually([&] { return op.get("/healthz").status == 200; }));
  EXPECT_EQ(op.api("actors?pool=Rock")["total"], 0);
}

TEST(AdminProtection, RequestsThatNeverEndOrAskTooMuchAreCutOff) {
  Operator op;
  const std::string head = "GET / HTTP/1.1\r\nHost: localhost\r\n";
  const RawCall endless(op.port, head + "X-Long: ");
  int megabytes = 0;
  while (megabytes < 100 && endless.say(std::string(1 << 20, 'a'))) ++megabytes;
  EXPECT_LT(megabytes, 100);

  std::string many;
  while (many.size() < 40'000) many += "X-More: 1\r\n";
  EXPECT_THAT(RawCall(op.port, head + many + "\r\n").answer(), HasSubstr(" 431 "));
  EXPECT_EQ(op.post("spawn", std::string(40'000, ' ')).status, 413);

  std::string ranges = "Range: bytes=0-";
  for (int more = 0; more < 300; ++more) ranges += ",0-";
  EXPECT_EQ(RawCall(op.port, head + ranges + "\r\n\r\n").answer().size(),
            RawCall(op.port, head + "\r\n").answer().size());
  EXPECT_THAT(RawCall(op.port, "POST /api/v1/reload HTTP/1.1\r\n\r\n").answer(), HasSubstr(" 401 "));
  EXPECT_THAT(RawCall(op.port, "\x16\x03\x01 junk\r\n\r\n").answer(), HasSubstr(" 400 "));

  std::deque<RawCall> idlers;
  for (int more = 0; more < 20; ++more) idlers.emplace_back(op.port, head);
  EXPECT_EQ(op.get("/healthz").status, 200);
  for (int more = 0; more < 100; ++more) idlers.emplace_back(op.port, head);
  Child client = start_client(op.server, {"--duration", "60"});
  ASSERT_TRUE(client.says("joined"));
  op.server.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(Milliseconds(2000)), 0);
  EXPECT_TRUE(client.says("stopped by SIGTERM"));
}

TEST(AdminProtection, ABadFlagOrTokenFileStopsTheServerFromStarting) {
  const Operator first;
  const Folder folder;
  const std::string key = (folder.path() / "key").string(), made = (folder.path() / "made").string();
  ASSERT_EQ(Child(TIDEPOOL_CTL, {"keygen", key}).wait(), 0);
  ASSERT_EQ(Child(TIDEPOOL_CTL, {"admin-token", made}).wait(), 0);
  const std::vector<std::tuple<Words, int, std::string>> starts{
      {{"--admin", "127.0.0.1:" + std::to_string(first.port)}, 1, "--admin: cannot listen on"},
      {{"--admin", "7780"}, 2, "expected HOST:PORT or off"},
      {{"--admin-token-file", folder.write("short", "secret")}, 2, "16 to 512"},
      {{"--admin-token-file", key}, 2, "it holds a key"},
      {{"--admin-token-file", made, "--admin", "off", "--duration", "0.01"}, 0, "stopped after"}};
  for (const auto& [arguments, code, reason] : starts) {
    Child server = start_server(arguments);
    EXPECT_EQ(server.wait(), code) << reason;
    EXPECT_THAT(server.errors(), HasSubstr(reason));
  }
}

}  // namespace
}  // namespace tidepool::testing
