// What the sidecar is told, one round at a time.
#include "server/host/agones/agones_client.hpp"

#include <gtest/gtest.h>

#include "tests/playtest/agones/mock_sidecar.hpp"

namespace tidepool::testing {
namespace {

constexpr const char* kCounterPath = "/v1beta1/counters/players";

struct AgonesRounds : ::testing::Test {
  /// Goes on until `done`, since on a busy machine a call may time out by itself.
  template <class Done>
  bool until(Done done) {
    for (int tries = 0; tries < 10 && !done(); ++tries) round();
    return done();
  }

  void round(int count = 1) {
    for (int i = 0; i < count; ++i) {
      ++shared.ticks;
      client.make_round();
    }
  }

  bool reaches(const std::string& state) {
    return until([&] { return mock.state() == state; });
  }

  bool counts(const std::string& players) {
    return until([&] { return mock.counter() == R"({"count":")" + players + R"(","capacity":"12"})"; });
  }

  MockSidecar mock;
  detail::Log log{detail::LogLevel::error};
  detail::Sidecar sidecar{mock.port()};
  detail::SharedPodState shared;
  detail::AgonesClient client{sidecar, shared, 12, log};
};

TEST_F(AgonesRounds, NeitherReadyNorHealthyWithoutTicks) {
  client.make_round();
  EXPECT_EQ(mock.calls("/health"), 0);
  EXPECT_EQ(mock.calls("/ready"), 0);
  ASSERT_TRUE(reaches("Ready"));

  const int before = mock.calls("/health");
  for (int i = 0; i < 3; ++i) client.make_round();
  EXPECT_EQ(mock.calls("/health"), before);
  EXPECT_TRUE(until([&] { return mock.calls("/health") > before; }));
}

TEST_F(AgonesRounds, ReadyIsTriedUntilItIsTakenAndThenNeverAgain) {
  mock.set_fault("/ready", SidecarFault::error);
  ASSERT_TRUE(until([&] { return mock.calls("/ready") >= 2; }));
  mock.set_fault("/ready", SidecarFault::none);
  ASSERT_TRUE(reaches("Ready"));
  const int calls = mock.calls("/ready");
  round(3);
  EXPECT_EQ(mock.calls("/ready"), calls);
}

TEST_F(AgonesRounds, AReadyWhoseAnswerWasLostDoesNotUndoTheAllocation) {
  mock.set_fault("/ready", SidecarFault::hang);
  ASSERT_TRUE(reaches("Ready"));
  mock.set_fault("/gameserver", SidecarFault::error);
  mock.allocate();
  mock.set_fault("/ready", SidecarFault::none);
  round(2);
  mock.set_fault("/gameserver", SidecarFault::none);
  round(2);
  EXPECT_EQ(mock.calls("/ready"), 1);
  EXPECT_EQ(mock.state(), "Allocated");
}

TEST_F(AgonesRounds, AServerThatStartsInAnAllocatedPodLeavesItAllocated) {
  mock.allocate();
  mock.set_fault("/gameserver", SidecarFault::error);
  round();
  mock.set_fault("/gameserver", SidecarFault::none);
  round(2);
  EXPECT_EQ(mock.calls("/ready"), 0);
  EXPECT_EQ(shared.allocations, 1);
}

TEST_F(AgonesRounds, EachAllocationIsCountedOnce) {
  ASSERT_TRUE(reaches("Ready"));
  EXPECT_EQ(shared.allocations, 0);
  for (const std::uint32_t count : {1U, 2U}) {
    mock.allocate();
    round(3);
    EXPECT_EQ(shared.allocations, count);
  }
}

TEST_F(AgonesRounds, PlayersWhoComeWithNoAllocationMakeOne) {
  ASSERT_TRUE(reaches("Ready"));
  round(2);
  EXPECT_EQ(mock.calls("/allocate"), 0);
  shared.players = 1;
  ASSERT_TRUE(reaches("Allocated"));
  round(2);
  EXPECT_EQ(mock.calls("/allocate"), 1);
}

TEST_F(AgonesRounds, TheCounterIsSentWhenItChangesOrMayHaveBeenLost) {
  ASSERT_TRUE(counts("0"));
  const int calls = mock.calls(kCounterPath);
  round(3);
  EXPECT_EQ(mock.calls(kCounterPath), calls);

  mock.set_fault(kCounterPath, SidecarFault::hang);
  shared.players = 5;
  ASSERT_TRUE(counts("5"));
  mock.set_fault(kCounterPath, SidecarFault::none);
  shared.players = 0;
  EXPECT_TRUE(counts("0"));

  const int before_restart = mock.calls(kCounterPath);
  mock.set_fault("/health", SidecarFault::error);
  EXPECT_TRUE(until([&] { return mock.calls(kCounterPath) > before_restart; }));
}

TEST_F(AgonesRounds, APodThatIsDrainingHasNoRoom) {
  shared.players = 5;
  ASSERT_TRUE(counts("5"));
  shared.no_room = true;
  EXPECT_TRUE(until([&] { return mock.counter() == R"({"count":"5","capacity":"5"})"; }));
  shared.no_room = false;
  EXPECT_TRUE(counts("5"));
}

TEST_F(AgonesRounds, APodThatCannotShutDownHasNoRoom) {
  ASSERT_TRUE(counts("0"));
  mock.set_fault("/shutdown", SidecarFault::error);
  EXPECT_FALSE(client.ask_for_shutdown());
  EXPECT_EQ(mock.counter(), R"({"count":"0","capacity":"0"})");
}

TEST_F(AgonesRounds, AFleetWithNoCounterStillWorks) {
  mock.set_fault(kCounterPath, SidecarFault::error);
  ASSERT_TRUE(reaches("Ready"));
  mock.allocate();
  EXPECT_TRUE(until([&] { return shared.allocations == 1; }));
}

TEST_F(AgonesRounds, AStatusThatCannotBeReadNamesItsFault) {
  for (const auto& [fault, message] :
       {std::pair{SidecarFault::junk, "expected JSON with status.state"}, std::pair{SidecarFault::flood, "over 4 MiB"},
        std::pair{SidecarFault::error, "status 500"}, std::pair{SidecarFault::hang, "did not answer"}}) {
    mock.set_fault("/gameserver", fault);
    const auto status = sidecar.status();
    ASSERT_FALSE(status);
    EXPECT_NE(status.error().message.find(message), std::string::npos) << status.error().message;
  }
}

}  // namespace
}  // namespace tidepool::testing
