// The real server beside a mock of the sidecar.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/playtest/agones/mock_sidecar.hpp"
#include "tests/support/child.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Child start_pod(const MockSidecar& sidecar, Words arguments = {}) {
  return {TIDEPOOL_SERVER,
          std::move(arguments),
          {.environment = {"AGONES_SDK_HTTP_PORT=" + std::to_string(sidecar.port()), "TIDEPOOL_LISTEN=127.0.0.1:0",
                           "TIDEPOOL_ADMIN=127.0.0.1:0", "TIDEPOOL_DURATION=120", "TMPDIR=."}}};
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
  ASSERT_TRUE(server.says("/ready failed: the sidecar is not listening")) << server.errors();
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
