// The admin interface of the real server, against those who may not call it and a tick that has stopped.
#include <arpa/inet.h>
#include <unistd.h>

#include <csignal>
#include <deque>

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

/// A connection to a port of loopback that says exactly what it is given.
class RawCall {
 public:
  RawCall(std::uint16_t port, const std::string& text) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    const timeval patience{20, 0};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(socket_, SOL_SOCKET, option, &patience, sizeof patience);
    (void)say(text);
  }
  RawCall(const RawCall&) = delete;
  RawCall& operator=(const RawCall&) = delete;
  ~RawCall() { close(socket_); }

  [[nodiscard]] bool say(const std::string& text) const {
    return send(socket_, text.data(), text.size(), MSG_NOSIGNAL) == std::ssize(text);
  }
  /// All until the server closes.
  [[nodiscard]] std::string answer() const {
    std::string all;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0; (count = recv(socket_, piece.data(), piece.size(), 0)) > 0;)
      all.append(piece.data(), static_cast<std::size_t>(count));
    return all;
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

TEST(AdminGuard, ACallWithNoTokenOrAWrongOneGets401AndDoesNothing) {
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
  const std::map<std::string, std::string> afar{{"Host", "game.example"}};
  for (const std::string path : {"/", "/metrics", "/api/v1/status", "/api/v1/clients", "/nothing"})
    EXPECT_EQ(op.call("GET", path, "", afar).status, 401) << path;
  EXPECT_EQ(op.call("GET", "/healthz", "", afar).status, 200);
  EXPECT_EQ(op.api("status")["draining"], false);
  EXPECT_THAT(op.server.errors(), ::testing::Not(HasSubstr(Operator::kToken)));
}

TEST(AdminGuard, HealthFailsWhileTheTickIsFrozenAndNoCommandRunsLate) {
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

TEST(AdminGuard, RequestsThatNeverEndOrAskTooMuchAreCutOff) {
  Operator op;
  const std::string head = "GET / HTTP/1.1\r\nHost: localhost\r\n";
  const RawCall endless(op.port, head + "X-Long: ");
  int megabytes = 0;
  while (megabytes < 100 && endless.say(std::string(1 << 20, 'a'))) ++megabytes;
  EXPECT_LT(megabytes, 100);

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

TEST(AdminGuard, ABadFlagOrTokenFileStopsTheServerFromStarting) {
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
