// Before a server's first tick: its seed, and a match that waits.
#include <gmock/gmock.h>

#include "tests/support/rig.hpp"

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;

struct DeafListener : TransportListener {
  void on_open(PeerId /*peer*/) override {}
  void on_message(PeerId /*peer*/, Channel /*channel*/, std::span<const std::uint8_t> /*bytes*/) override {}
  void on_close(PeerId /*peer*/, CloseReason /*reason*/) override {}
};

TEST(ServerSeed, IsDrawnAndLoggedUnlessGivenAndTheLoggedOneRepeats) {
  std::string log;
  const auto first_number = [&](std::optional<std::uint64_t> seed) {
    MemoryLink link(1);
    Rules rules;
    log.clear();
    Server server = *Server::create({.settings = {.seed = seed}}, rules, link.listen(),
                                    {.log = [&](std::string_view line) { log = line; }});
    EXPECT_TRUE(server.reload({})) << "a game with no seed keeps the one that is running";
    return server.world().random().next();
  };
  const std::uint64_t one = first_number({}), other = first_number({});
  EXPECT_NE(one, other);
  ASSERT_THAT(log, ::testing::StartsWith("drew the seed "));
  EXPECT_EQ(first_number(std::stoull(log.substr(log.find_first_of("0123456789")))), other);
  EXPECT_EQ(log, "");
}

TEST(WaitingServer, StandsStillButTimesOutSilentConnectionsAndLetsAPlayerIn) {
  std::string log;
  Rig rig({}, {}, 1, {.log = [&](std::string_view line) { log += line; }});
  const Tick first = rig.world().tick();
  const auto silent = rig.link.dial();
  Time now{};
  const auto wait = [&] { rig.server.wait(now += Time(1s) / rig.world().manifest().tick_rate); };
  for (DeafListener deaf; now < 11s; wait()) silent.transport->poll(now, deaf);
  EXPECT_THAT(log, ::testing::HasSubstr("no hello came within 10 s"));

  Seat& seat = rig.dial();
  for (; now < 12s && rig.server.stats().clients == 0; wait()) seat->poll(now);
  EXPECT_EQ(rig.server.stats().clients, 1U);
  EXPECT_EQ(rig.world().tick(), first);
  rig.stall_server(now);
  EXPECT_TRUE(rig.step_until([&] { return seat->state() == ConnectionState::joined; }));
}

}  // namespace
}  // namespace tidepool::testing
