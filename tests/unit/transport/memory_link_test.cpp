#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/unit/transport/rig.hpp"

namespace tidepool::test {
namespace {

using namespace std::chrono_literals;

/// One open connection. Its faults begin once it is open.
struct Pair : MemoryRig {
  explicit Pair(const LinkFaults& faults = {}, std::uint64_t seed = 1) : MemoryRig(seed) {
    server.transport = link.listen();
    client = &connect();
    link.set_faults(server.peer(), faults);
  }

  /// Sends one message a millisecond to the client, and returns how long each that arrived took.
  std::vector<Time> stream(Channel channel, std::uint32_t count, std::size_t size = 4) {
    std::vector<Time> delays;
    const Time start = now();
    client->on_each_message = [&](PeerId, auto bytes) { delays.push_back(now() - start - number_of(bytes) * 1ms); };
    for (std::uint32_t i = 0; i < count; ++i) {
      server.send(channel, numbered(i, size));
      step();
    }
    run_for(10s);
    client->on_each_message = nullptr;
    return delays;
  }

  End* client;
};

constexpr LinkFaults kBadLink{.delay = 20ms, .jitter = 30ms, .loss = 0.2, .duplication = 0.1, .reordering = 0.1};

TEST(MemoryLink, BothEndsCallTheConnectionByOneId) {
  MemoryLink link(1);
  End server, client;
  server.transport = link.listen();
  const MemoryLink::ClientEnd end = link.dial();
  end.transport->poll({}, client);
  server.transport->poll({}, server);
  end.transport->poll({}, client);
  EXPECT_EQ(server.opened, std::vector{end.peer});
  EXPECT_EQ(client.opened, std::vector{end.peer});
}

TEST(MemoryLink, DeliversAtTheFirstPollThatIsTheDelayLater) {
  for (const Channel channel : {Channel::state, Channel::control}) {
    for (const Time delay : {0ms, 50ms}) {
      Pair pair({.delay = delay});
      End& client = *pair.client;
      pair.server.send(channel, numbered(1));
      if (delay > 0ms) client.transport->poll(pair.now() + delay - 1ns, client);
      EXPECT_EQ(client.state.size() + client.control.size(), 0);
      client.transport->poll(pair.now() + delay, client);
      EXPECT_EQ(client.state.size() + client.control.size(), 1);
    }
  }
}

TEST(MemoryLink, JitterSpreadsArrivalsOverItsRange) {
  const std::vector<Time> delays = Pair({.delay = 20ms, .jitter = 30ms}).stream(Channel::state, 1000);
  ASSERT_EQ(delays.size(), 1000);
  EXPECT_EQ(*std::min_element(delays.begin(), delays.end()), 21ms);
  EXPECT_EQ(*std::max_element(delays.begin(), delays.end()), 50ms);
}

TEST(MemoryLink, LosesItsFraction) {
  EXPECT_NEAR(static_cast<double>(Pair({.loss = 0.25}).stream(Channel::state, 4000).size()), 3000, 120);
}

TEST(MemoryLink, DuplicatesItsFraction) {
  Pair pair({.duplication = 0.25});
  EXPECT_NEAR(static_cast<double>(pair.stream(Channel::state, 4000).size()), 5000, 120);
  EXPECT_EQ(std::set(pair.client->state.begin(), pair.client->state.end()).size(), 4000);
}

TEST(MemoryLink, HoldsBackItsFraction) {
  const auto delays = Pair({.delay = 5ms, .reordering = 0.25, .reorder_delay = 40ms}).stream(Channel::state, 4000);
  const auto late = std::count(delays.begin(), delays.end(), 45ms);
  EXPECT_NEAR(static_cast<double>(late), 1000, 120);
  EXPECT_EQ(std::count(delays.begin(), delays.end(), 5ms), 4000 - late);
}

TEST(MemoryLink, ACapQueuesPacketsAndThenDropsTheTail) {
  Pair pair({.bytes_per_second = 100'000, .max_queue = 45ms});
  for (std::uint32_t i = 0; i < 20; ++i) pair.server.send(Channel::state, numbered(i, 1000));
  pair.run_for(29ms);
  EXPECT_EQ(pair.client->state.size(), 2);
  pair.run_for(1s);
  EXPECT_EQ(numbers_of(pair.client->state), first_numbers(5));
}

TEST(MemoryLink, ACapSlowsControlButLosesNone) {
  const auto delays = Pair({.bytes_per_second = 100'000}).stream(Channel::control, 100, 5000);
  ASSERT_EQ(delays.size(), 100);
  EXPECT_EQ(delays.back(), 5s - 99ms);
}

TEST(MemoryLink, ControlArrivesOnceAndInOrderOverABadLink) {
  Pair pair(kBadLink);
  const std::vector<Time> delays = pair.stream(Channel::control, 500);
  EXPECT_EQ(numbers_of(pair.client->control), first_numbers(500));
  EXPECT_GT(*std::max_element(delays.begin(), delays.end()), 200ms) << "some were sent again";
}

TEST(MemoryLink, TheSeedDecidesTheRun) {
  const auto run = [](std::uint64_t seed) { return Pair(kBadLink, seed).stream(Channel::state, 200); };
  EXPECT_EQ(run(7), run(7));
  EXPECT_NE(run(7), run(8));
}

TEST(MemoryLink, ControlAndCloseSurviveAnOutageButStateDoesNot) {
  Pair pair({.loss = 1});
  pair.server.send(Channel::control, numbered(0));
  pair.server.send(Channel::state, numbered(9));
  pair.server.send(Channel::control, numbered(1));
  pair.server.transport->close(pair.server.peer());
  pair.run_for(20s);
  EXPECT_TRUE(pair.client->control.empty());
  pair.link.set_faults(pair.server.peer(), {});
  pair.step();
  EXPECT_EQ(numbers_of(pair.client->control), first_numbers(2));
  EXPECT_TRUE(pair.client->state.empty());
  EXPECT_EQ(pair.client->closed, std::vector{CloseReason::closed});
}

TEST(MemoryLink, AnOutageOneWayTimesOutBothEndsUnlessItHeals) {
  Pair pair({.loss = 1});
  pair.run_for(29s);
  pair.link.set_faults(pair.server.peer(), {});
  pair.run_for(5s);
  pair.link.set_faults(pair.server.peer(), Direction::to_server, {.loss = 1});
  pair.server.send(Channel::state, numbered(1));
  pair.run_for(30s - 1ms);
  EXPECT_EQ(pair.client->state.size(), 1);
  EXPECT_TRUE(pair.server.closed.empty() && pair.client->closed.empty());
  pair.step();
  EXPECT_EQ(pair.server.closed, std::vector{CloseReason::timed_out});
  EXPECT_EQ(pair.client->closed, std::vector{CloseReason::timed_out});
}

TEST(MemoryLink, ATapKeepsAPacketAndInjectDeliversItLate) {
  Pair pair({.delay = 10ms});
  const PeerId peer = pair.server.peer();
  std::vector<Bytes> seen;
  pair.link.set_tap([&](PeerId client, Direction direction, Channel, std::span<const std::uint8_t> bytes) {
    EXPECT_EQ(client, peer);
    EXPECT_EQ(direction, Direction::to_client);
    seen.emplace_back(bytes.begin(), bytes.end());
    return false;
  });
  pair.server.send(Channel::state, numbered(1, 10));
  pair.server.send(Channel::control, numbered(2, 20));
  pair.run_for(1s);
  EXPECT_TRUE(pair.client->state.empty());
  EXPECT_EQ(pair.client->control.size(), 1);

  pair.link.set_faults(peer, {.loss = 1});
  pair.link.inject(peer, Direction::to_client, Channel::state, seen.at(0));
  pair.link.inject(peer, Direction::to_server, Channel::control, seen.at(1));
  pair.step();
  EXPECT_EQ(pair.client->state, std::vector<Bytes>{numbered(1, 10)});
  EXPECT_EQ(pair.server.control, std::vector<Bytes>{numbered(2, 20)});
  EXPECT_EQ(pair.link.bytes_sent(peer, Direction::to_client), 30);
  EXPECT_EQ(pair.link.bytes_sent(peer, Direction::to_server), 0);
}

TEST(MemoryLink, APollEndsThoughEachMessageInjectsAnother) {
  Pair pair;
  pair.server.on_each_message = [&](PeerId peer, std::span<const std::uint8_t> bytes) {
    if (pair.server.state.size() < 10) pair.link.inject(peer, Direction::to_server, Channel::state, bytes);
  };
  pair.client->send(Channel::state, numbered(1));
  pair.step();
  EXPECT_EQ(pair.server.state.size(), 1);
}

TEST(MemoryLink, ASecondServerTakesNewClientsWhileTheOldOnesTimeOut) {
  Pair pair;
  pair.listen({});
  const End& fresh = pair.connect();
  pair.run_for(31s);
  EXPECT_EQ(pair.client->closed, std::vector{CloseReason::timed_out});
  EXPECT_TRUE(fresh.closed.empty());
}

TEST(MemoryLink, ADialReachesAServerThatStartsLateOrRestarts) {
  MemoryRig rig;
  const End& client = rig.dial({});
  rig.run_for(1s);
  rig.listen({}).stalled = true;
  rig.run_for(1s);
  rig.listen({}).stalled = false;
  EXPECT_TRUE(rig.run_until([&] { return !client.opened.empty(); }));
}

TEST(MemoryLink, TheEndsOutliveTheLink) {
  Pair pair;
  pair.link = MemoryLink(2);
  pair.client->send(Channel::control, numbered(1));
  pair.step();
  EXPECT_EQ(pair.server.control.size(), 1);
}

}  // namespace
}  // namespace tidepool::test
