// A server that is given no admin token, from its start to its end.
#include <unistd.h>

#include <csignal>

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

class TokenOfTheRun : public ::testing::Test {
 protected:
  [[nodiscard]] Child start(Words arguments = {}, const std::string& more = "TIDEPOOL_LOG_LEVEL=info",
                            const std::string& program = TIDEPOOL_SERVER) const {
    return {program,
            std::move(arguments),
            {.environment = {variable, more, "TIDEPOOL_LISTEN=127.0.0.1:0", "TIDEPOOL_ADMIN=127.0.0.1:0",
                             "TIDEPOOL_DURATION=120"}}};
  }

  /// Waits for the server's file, and takes the port from its name.
  bool find_file() {
    if (!eventually([&] { return exists(folder) && !is_empty(folder); })) return false;
    file = std::filesystem::directory_iterator(folder)->path();
    port = admin_port_in("admin at http://" + file.filename().string());
    return true;
  }

  [[nodiscard]] Child ctl(const std::string& command, const std::string& host = "127.0.0.1") const {
    return {TIDEPOOL_CTL, {command, "--admin", host + ":" + std::to_string(port)}, {.environment = {variable}}};
  }

  Folder temporary;
  std::string variable = "TMPDIR=" + temporary.path().string();
  std::filesystem::path folder = temporary.path() / ("tidepool-" + std::to_string(geteuid()));
  std::filesystem::path file;
  std::uint16_t port = 0;
};

TEST_F(TokenOfTheRun, IsInNoLogButTheSameUsersCtlFindsItUntilTheEnd) {
  Child server = start();
  ASSERT_TRUE(server.says("listening on") && find_file());
  const std::string token = read_file(file);
  EXPECT_EQ(status(folder).permissions(), std::filesystem::perms(0700));
  EXPECT_EQ(status(file).permissions(), std::filesystem::perms(0600));
  for (const std::string path : {"/api/v1/clients", "/metrics"}) {
    EXPECT_EQ(call_port(port, "GET", path).status, 401);
    EXPECT_EQ(call_port(port, "GET", path, "", bearer(token)).status, 200);
  }
  for (const std::string host : {"127.0.0.1", "localhost", "0.0.0.0"}) EXPECT_EQ(ctl("reload", host).wait(), 0) << host;
  Child link = ctl("dashboard");
  EXPECT_EQ(link.wait(), 0);
  EXPECT_EQ(link.output(), "http://127.0.0.1:" + std::to_string(port) + "/#token=" + token + "\n");

  EXPECT_EQ(ctl("drain").wait(), 0);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_FALSE(exists(file));
  EXPECT_THAT(server.errors() + server.output(), ::testing::Not(HasSubstr(token)));
  EXPECT_THAT(server.errors(), HasSubstr("tidepool-ctl dashboard --admin 127.0.0.1:" + std::to_string(port)));
}

TEST_F(TokenOfTheRun, IsInTheLinkOnRequestButAGivenOneNeverIs) {
  const Child server = start({"--show-admin-token"});
  ASSERT_TRUE(server.says("listening on") && find_file());
  EXPECT_THAT(server.errors(),
              HasSubstr("admin at http://127.0.0.1:" + std::to_string(port) + "/#token=" + read_file(file) + "\n"));
  const Operator op({"--show-admin-token"});
  EXPECT_THAT(op.server.errors(), ::testing::Not(HasSubstr(Operator::kToken)));
}

TEST_F(TokenOfTheRun, ThatAKillLeftBehindIsIgnoredAndReplaced) {
  Child killed = start();
  ASSERT_TRUE(killed.says("listening on") && find_file());
  const std::string stale = read_file(file);
  killed.signal(SIGKILL);
  killed.wait();
  EXPECT_EQ(ctl("dashboard").wait(), 1);

  const Child next = start({"--admin", "127.0.0.1:" + std::to_string(port)});
  ASSERT_TRUE(next.says("listening on"));
  EXPECT_EQ(call_port(port, "GET", "/api/v1/status", "", bearer(stale)).status, 401);
  EXPECT_EQ(ctl("status").wait(), 0);
}

TEST_F(TokenOfTheRun, IsNeitherPutInNorTakenFromAFolderThatOthersControl) {
  const Child first = start();
  ASSERT_TRUE(first.says("listening on") && find_file());
  permissions(folder, std::filesystem::perms::all);
  Child refused = ctl("status");
  EXPECT_EQ(refused.wait(), 1);
  EXPECT_THAT(refused.errors(), HasSubstr("the server needs its admin token"));
  EXPECT_TRUE(start().says("expected a folder of this user's, with mode 700"));

  const Folder elsewhere;
  remove_all(folder);
  create_directory_symlink(elsewhere.path(), folder);
  EXPECT_TRUE(start().says("tidepool-ctl will not find this run's admin token"));
  EXPECT_TRUE(is_empty(elsewhere.path()));
}

using SlowStart = TokenOfTheRun;

TEST_F(SlowStart, AnswersHealthChecksAndKeepsASighupForLater) {
  const Child server = start({}, "FREEZE_WHILE_LOADING=1", TIDEPOOL_OWN_SERVER);
  ASSERT_TRUE(find_file());
  server.signal(SIGHUP);
  for (const std::string path : {"/readyz", "/healthz"}) {
    const Answer answer = call_port(port, "GET", path);
    EXPECT_EQ(std::to_string(answer.status) + " " + answer.body, "503 starting\n");
  }
  EXPECT_TRUE(eventually([&] {
    Child early = ctl("status");
    return early.wait() == 1 && early.errors().find("the server is starting") != std::string::npos;
  }));
  server.signal(SIGUSR1);
  EXPECT_TRUE(server.says("reloaded: ")) << server.errors();
  EXPECT_TRUE(eventually([&] { return call_port(port, "GET", "/readyz").status == 200; }));
}

TEST_F(SlowStart, EndsAtOnceOnSigtermAndSaysSo) {
  Child server = start({}, "FREEZE_WHILE_LOADING=1", TIDEPOOL_OWN_SERVER);
  ASSERT_TRUE(find_file());
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(server.errors(), HasSubstr("stopped by SIGTERM while it was starting"));
  EXPECT_FALSE(exists(file));
}

}  // namespace
}  // namespace tidepool::testing
