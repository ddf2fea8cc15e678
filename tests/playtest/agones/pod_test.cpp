// The real server beside a mock of the sidecar.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/playtest/agones/mock_sidecar.hpp"
#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

using ::testing::Not;

Child start_pod(const MockSidecar& sidecar, Words arguments = {}) {
  return {TIDEPOOL_SERVER,
          std::move(arguments),
          {.environment = {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port()), "TIDEPOOL_LISTEN=127.0.0.1:0",
                           "TIDEPOOL_ADMIN=127.0.0.1:0", "TIDEPOOL_DURATION=120", "TIDEPOOL_SEED=1", "TMPDIR=."}}};
}

bool becomes(const MockSidecar& sidecar, const std::string& state) {
  return eventually([&] { return sidecar.state() == state; });
}

bool counts_players(const MockSidecar& sidecar, const std::string& count) {
  return eventually([&] { return sidecar.counter().starts_with(R"({"count":")" + count + R"(","capacity":")"); });
}

TEST(AgonesPod, PlaysOneMatchAndThenWaitsForSigterm) {
  MockSidecar sidecar;
  Child server = start_pod(sidecar, {"--agones-empty-timeout", "0.5"});
  ASSERT_TRUE(becomes(sidecar, "Ready")) << server.errors();
  sidecar.allocate();
  Child bots = start_client(server, {"--bots", "3", "--duration", "60"});
  ASSERT_TRUE(counts_players(sidecar, "3")) << sidecar.counter();
  EXPECT_TRUE(sidecar.gets_more("/health"));
  EXPECT_EQ(sidecar.state(), "Allocated");

  bots.signal(SIGTERM);
  ASSERT_TRUE(becomes(sidecar, "Shutdown")) << server.errors();
  EXPECT_TRUE(server.says("stopping: the server has been empty for 0.5 s"));
  ASSERT_TRUE(server.says("waiting for SIGTERM"));
  Child latecomer = start_client(server, {"--duration", "60"});
  EXPECT_TRUE(latecomer.says("has been empty")) << latecomer.errors();
  EXPECT_EQ(server.wait(Milliseconds(300)), Child::kRunning);
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
}

TEST(AgonesPod, ItsMatchWaitsForTheAllocation) {
  MockSidecar sidecar;
  const Operator op({"--agones-port", std::to_string(sidecar.port())});
  ASSERT_TRUE(becomes(sidecar, "Ready") && sidecar.gets_more("/health"));
  EXPECT_EQ(op.api("status")["tick"], 0);
  EXPECT_EQ(op.get("/readyz").status, 200);
  EXPECT_EQ(op.post("reload").status, 200);
  sidecar.allocate();
  EXPECT_TRUE(eventually([&] { return op.api("status")["tick"] > 5; }));
}

TEST(AgonesPod, OffersNoRoomWhileItIsEmptying) {
  const MockSidecar sidecar;
  const Child server = start_pod(sidecar, {"--agones-empty-timeout", "60"});
  const auto offers = [&](const std::string& count, const std::string& capacity) {
    return eventually(
        [&] { return sidecar.counter() == R"({"count":")" + count + R"(","capacity":")" + capacity + "\"}"; });
  };
  for (int visit = 0; visit < 2; ++visit) {
    const Child player = start_client(server, {"--duration", "60"});
    ASSERT_TRUE(offers("1", "64")) << sidecar.counter();
    player.signal(SIGTERM);
    ASSERT_TRUE(offers("0", "0")) << sidecar.counter();
  }
}

/// Servers that share a key.
class Fleet : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(Child(TIDEPOOL_CTL, {"keygen", key}).wait(), 0); }

  [[nodiscard]] std::string token(Words more = {}) const {
    more.insert(more.begin(), {"token", "--key-file", key, "--player", "ann"});
    Child ctl(TIDEPOOL_CTL, std::move(more));
    EXPECT_EQ(ctl.wait(), 0) << ctl.errors();
    return ctl.output();
  }

  /// What a client says first: that it has joined, or why not.
  static std::string join(const Child& server, const std::string& token) {
    const Child client = start_client(server, {"--token", token, "--duration", "60"});
    EXPECT_TRUE(client.says("\n"));
    return client.errors();
  }

  void expect_one_join(const Child& one, const std::string& name, const Child& other) const {
    const std::string named = token({"--server", name}), unnamed = token(), invite = token({"--invite"});
    EXPECT_THAT(join(other, named), HasSubstr("the token is for another server"));
    EXPECT_THAT(join(one, named), HasSubstr("joined"));
    EXPECT_THAT(join(one, named), HasSubstr("has been used"));
    for (const Child* server : {&one, &other}) {
      EXPECT_THAT(join(*server, unnamed), HasSubstr("a single-use token must name it"));
      EXPECT_THAT(join(*server, invite), HasSubstr("joined"));
    }
  }

  Folder folder;
  std::string key = folder.path() / "key";
};

TEST_F(Fleet, OnAgonesATokenAdmitsOnceOnThePodThatItNames) {
  const MockSidecar first, second;
  const Child one = start_pod(first, {"--key-file", key}), other = start_pod(second, {"--key-file", key});
  ASSERT_TRUE(one.says("the server's name is \"" + first.name()) && other.says("the server's name is"));
  expect_one_join(one, first.name(), other);
}

TEST_F(Fleet, ANameFlagDoesTheSameAndWinsOverAgones) {
  const MockSidecar sidecar;
  const Child one = start_pod(sidecar, {"--key-file", key, "--name", "eu-1"});
  const Child other = start_server({"--key-file", key, "--name", "eu-2"});
  ASSERT_TRUE(becomes(sidecar, "Ready") && other.says("listening on"));
  expect_one_join(one, "eu-1", other);
  EXPECT_EQ(start_server({"--name", std::string(254, 'a')}).wait(), 2);
  EXPECT_EQ(Child(TIDEPOOL_CTL, {"token", "--key-file", key, "--player", "ann", "--server", ""}).wait(), 2);
}

TEST(AgonesPod, ShutsDownWhenItIsAllocatedAndNobodyComes) {
  MockSidecar sidecar;
  sidecar.set_fault("/shutdown", SidecarFault::error);
  const Child server = start_pod(sidecar, {"--agones-join-timeout", "0.2", "--agones-empty-timeout", "0.2"});
  ASSERT_TRUE(becomes(sidecar, "Ready"));
  ASSERT_TRUE(sidecar.gets_more("/health"));
  EXPECT_EQ(sidecar.calls("/shutdown"), 0);

  sidecar.allocate();
  ASSERT_TRUE(sidecar.gets_more("/shutdown", 2));
  sidecar.set_fault("/shutdown", SidecarFault::none);
  EXPECT_TRUE(becomes(sidecar, "Shutdown"));
  EXPECT_TRUE(server.says("nobody joined within 0.2 s of the allocation"));
  const std::string log = server.errors();
  const std::string failure = "/shutdown failed: status 500";
  EXPECT_THAT(log, HasSubstr(failure));
  EXPECT_EQ(log.find(failure), log.rfind(failure)) << "a failure that repeats is logged once";
}

TEST(AgonesPod, WaitsForASidecarThatStartsLate) {
  MockSidecar sidecar(false);
  const Child server = start_pod(sidecar);
  ASSERT_TRUE(server.says("/health failed: the sidecar is not listening")) << server.errors();
  sidecar.start();
  EXPECT_TRUE(becomes(sidecar, "Ready"));
  EXPECT_TRUE(counts_players(sidecar, "0"));
}

TEST(AgonesPod, SigtermTellsThePlayersAndTheSidecar) {
  const MockSidecar sidecar;
  Child server = start_pod(sidecar);
  Child bots = start_client(server, {"--bots", "1", "--duration", "60"});
  ASSERT_TRUE(counts_players(sidecar, "1"));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_TRUE(becomes(sidecar, "Shutdown"));
  EXPECT_TRUE(bots.says("stopped by SIGTERM"));
  EXPECT_THAT(server.errors(), Not(HasSubstr("waiting for SIGTERM")));
}

TEST(AgonesPod, AStuckSidecarHoldsUpNeitherTheGameNorTheExit) {
  MockSidecar sidecar;
  sidecar.set_fault("", SidecarFault::hang);
  Child server = start_pod(sidecar);
  ASSERT_TRUE(eventually([&] { return sidecar.calls("/health") > 0; }));
  const Child bots = start_client(server, {"--bots", "2", "--json", "--duration", "60"});
  EXPECT_TRUE(eventually([&] { return bots.output().find(R"("event": "remove")") != std::string::npos; }));
  server.signal(SIGTERM);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_THAT(server.errors(), HasSubstr("the sidecar never took /shutdown"));
}

TEST(AgonesPod, ABadPortIsBadUsage) {
  for (const std::string port : {"0", "65536", "http"}) {
    Child server(TIDEPOOL_SERVER, {}, {.environment = {"AGONES_SDK_HTTP_PORT=" + port}});
    EXPECT_EQ(server.wait(), 2);
    EXPECT_THAT(server.errors(), HasSubstr("AGONES_SDK_HTTP_PORT is \"" + port + "\", expected a port"));
  }
}

}  // namespace
}  // namespace tidepool::testing
