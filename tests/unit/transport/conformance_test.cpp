// What every transport promises.
#include <gtest/gtest.h>

#include <string>

#include "tests/unit/transport/rig.hpp"
#include "tidepool/network_thread.hpp"

namespace tidepool::test {
namespace {

using namespace std::chrono_literals;

class ThreadedRig : public UdpRig {
 public:
  End& listen(const TransportOptions& options) override {
    UdpRig::listen(options);
    server.transport = on_network_thread(std::move(server.transport), options.timeout);
    return server;
  }
};

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<Rig> make_rig() {
    if (GetParam() == "Memory") return std::make_unique<MemoryRig>();
    if (GetParam() == "Thread") return std::make_unique<ThreadedRig>();
    return std::make_unique<UdpRig>();
  }

  void expect_closed(const End& end, CloseReason reason) {
    ASSERT_TRUE(rig->run_until([&] { return !end.closed.empty(); }));
    EXPECT_EQ(end.closed, std::vector{reason});
  }

  std::unique_ptr<Rig> rig = make_rig();
};

TEST_P(Conformance, CarriesBothChannelsBothWays) {
  End& server = rig->listen({});
  End& client = rig->connect();
  for (const End* end : {&server, &client}) {
    EXPECT_NE(end->peer(), 0);
    EXPECT_EQ(end->transport->max_datagram(end->peer()), 1172);
    EXPECT_NE(end->transport->address(end->peer()), "");
    end->send(Channel::state, numbered(1, 1172));
    end->send(Channel::control, {});
    end->send(Channel::control, numbered(2, 100'000));
  }
  for (const End* end : {&server, &client}) {
    ASSERT_TRUE(rig->run_until([&] { return end->control.size() == 2 && end->state.size() == 1; }));
    EXPECT_EQ(end->state[0], numbered(1, 1172));
    EXPECT_EQ(end->control, (std::vector{Bytes{}, numbered(2, 100'000)}));
  }
}

TEST_P(Conformance, DropsStateThatIsOverTheDatagram) {
  const End& server = rig->listen({});
  End& client = rig->connect();
  server.send(Channel::state, numbered(1, 1173));
  server.send(Channel::state, numbered(2));
  ASSERT_TRUE(rig->run_until([&] { return !client.state.empty(); }));
  rig->run_for(50ms);
  EXPECT_EQ(numbers_of(client.state), std::vector{2U});
}

TEST_P(Conformance, CloseDeliversControlFirstAndIsNotReportedToTheCloser) {
  End& server = rig->listen({});
  const End& client = rig->connect();
  for (std::uint32_t i = 0; i < 100; ++i) server.send(Channel::control, numbered(i, 3000));
  client.send(Channel::control, numbered(0));
  server.transport->close(server.peer());
  server.send(Channel::control, numbered(100));
  EXPECT_TRUE(server.transport->closing());

  expect_closed(client, CloseReason::closed);
  EXPECT_EQ(numbers_of(client.control), first_numbers(100));
  EXPECT_TRUE(rig->run_until([&] { return !server.transport->closing(); }));
  EXPECT_TRUE(server.closed.empty());
  EXPECT_TRUE(server.control.empty());
}

TEST_P(Conformance, BothSidesMayCloseAtOnce) {
  const End& server = rig->listen({});
  const End& client = rig->connect();
  server.transport->close(server.peer());
  client.transport->close(client.peer());
  EXPECT_TRUE(rig->run_until([&] { return !server.transport->closing() && !client.transport->closing(); }));
  EXPECT_TRUE(server.closed.empty() && client.closed.empty());
}

TEST_P(Conformance, ClosingToASilentPeerEndsAtTheTimeout) {
  const End& server = rig->listen({.timeout = 1s});
  rig->connect().stalled = true;
  server.send(Channel::control, numbered(0));
  server.transport->close(server.peer());
  rig->step();
  EXPECT_TRUE(server.transport->closing());
  EXPECT_TRUE(rig->run_until([&] { return !server.transport->closing(); }));
  EXPECT_TRUE(server.closed.empty());
}

TEST_P(Conformance, AListenerMaySendAndCloseFromACallback) {
  End& server = rig->listen({});
  const End& client = rig->connect();
  server.on_each_message = [&](PeerId peer, std::span<const std::uint8_t> bytes) {
    server.transport->send(peer, Channel::control, bytes);
    server.transport->close(peer);
  };
  client.send(Channel::control, numbered(1));
  client.send(Channel::control, numbered(2));
  expect_closed(client, CloseReason::closed);
  EXPECT_EQ(numbers_of(server.control), std::vector{1U});
  EXPECT_EQ(numbers_of(client.control), std::vector{1U});
}

TEST_P(Conformance, AnOldIdDoesNotReachTheNextPeer) {
  const End& server = rig->listen({.max_peers = 1});
  rig->connect().transport.reset();
  expect_closed(server, CloseReason::closed);
  const End& next = rig->connect();
  for (const PeerId stale : {server.opened[0], PeerId{0}, ~PeerId{0}}) {
    server.transport->send(stale, Channel::control, numbered(1));
    server.transport->close(stale);
    EXPECT_EQ(server.transport->max_datagram(stale), 0);
    EXPECT_EQ(server.transport->address(stale), "");
  }
  server.send(Channel::control, numbered(2));
  ASSERT_TRUE(rig->run_until([&] { return !next.control.empty(); }));
  EXPECT_EQ(numbers_of(next.control), std::vector{2U});
}

TEST_P(Conformance, DestroyingTheServerTellsEveryClient) {
  End& server = rig->listen({});
  const End& first = rig->connect();
  const End& second = rig->connect();
  server.transport.reset();
  expect_closed(first, CloseReason::closed);
  expect_closed(second, CloseReason::closed);
}

TEST_P(Conformance, ADialThatNothingAnswersIsUnreachable) {
  rig->listen({}).stalled = true;
  const Time start = rig->now();
  const End& client = rig->dial({.connect_timeout = 300ms});
  expect_closed(client, CloseReason::unreachable);
  EXPECT_GE(rig->now() - start, 300ms);
  EXPECT_TRUE(client.opened.empty());
}

TEST_P(Conformance, AFullServerAnswersOnlyOnceItHasRoom) {
  const End& server = rig->listen({.max_peers = 1});
  const End& first = rig->connect();
  const End& patient = rig->dial({.connect_timeout = 20s});
  expect_closed(rig->dial({.connect_timeout = 300ms}), CloseReason::unreachable);
  EXPECT_EQ(server.opened.size(), 1);
  first.transport->close(first.peer());
  EXPECT_TRUE(rig->run_until([&] { return !patient.opened.empty(); }));
}

TEST_P(Conformance, AnIdleConnectionStaysUpAndAStalledOneTimesOut) {
  const End& server = rig->listen({.timeout = 1s});
  End& client = rig->connect({.timeout = 1s});
  rig->run_for(2500ms);
  EXPECT_TRUE(server.closed.empty() && client.closed.empty());

  client.stalled = true;
  const Time start = rig->now();
  expect_closed(server, CloseReason::timed_out);
  EXPECT_GE(rig->now() - start, 400ms);
  client.stalled = false;
  expect_closed(client, CloseReason::timed_out);
}

TEST_P(Conformance, OnlyUnacknowledgedBytesCountTowardsTheBacklog) {
  const End& server = rig->listen({.max_backlog_bytes = 10'000});
  End& client = rig->connect();
  for (std::uint32_t i = 0; i < 20; ++i) {
    server.send(Channel::control, numbered(i, 3000));
    ASSERT_TRUE(rig->run_until([&] { return client.control.size() > i; }));
  }
  EXPECT_TRUE(server.closed.empty());

  client.stalled = true;
  for (std::uint32_t i = 0; i < 4; ++i) server.send(Channel::control, numbered(i, 3000));
  EXPECT_TRUE(server.closed.empty()) << "callbacks come only from poll";
  expect_closed(server, CloseReason::overloaded);
  client.stalled = false;
  expect_closed(client, CloseReason::closed);
}

TEST_P(Conformance, EmptyMessagesFillTheBacklogToo) {
  const End& server = rig->listen({.max_backlog_bytes = 5120});
  rig->connect().stalled = true;
  for (int i = 0; i < 11; ++i) server.send(Channel::control, {});
  expect_closed(server, CloseReason::overloaded);
}

TEST_P(Conformance, AMessageOverTheReceiversLimitEndsTheConnection) {
  for (const std::size_t limit : {100U, 10'000U}) {
    rig = make_rig();
    const End& server = rig->listen({.max_message_bytes = limit});
    const End& client = rig->connect();
    server.send(Channel::control, numbered(0, 5 * limit));
    client.send(Channel::control, numbered(1, limit));
    ASSERT_TRUE(rig->run_until([&] { return !client.control.empty() && !server.control.empty(); }));

    client.send(Channel::control, numbered(2, limit + 1));
    expect_closed(server, CloseReason::overloaded);
    expect_closed(client, CloseReason::closed);
    EXPECT_EQ(numbers_of(server.control), std::vector{1U});
  }
}

TEST(NetworkThread, ClosesTheConnectionsOfAGameThatHasStopped) {
  ThreadedRig rig;
  End& server = rig.listen({.timeout = 1s});
  const End& client = rig.connect();
  server.stalled = true;
  ASSERT_TRUE(rig.run_until([&] { return !client.closed.empty(); }));
  server.stalled = false;
  rig.step();
  EXPECT_EQ(server.closed, std::vector{CloseReason::timed_out});
}

TEST(NetworkThread, BoundsWhatWaitsForAGameThatIsNotPolling) {
  ThreadedRig rig;
  End& server = rig.listen({});
  const End& client = rig.connect();
  server.stalled = true;
  for (std::uint32_t i = 0; i < 300; ++i, rig.step()) client.send(Channel::state, numbered(i, 1000));
  for (std::uint32_t i = 0; i < 40; ++i) client.send(Channel::control, numbered(i, 50'000));
  ASSERT_TRUE(rig.run_until([&] { return !client.closed.empty(); }));
  server.stalled = false;
  rig.step();
  EXPECT_EQ(server.closed, std::vector{CloseReason::overloaded});
  EXPECT_LE(server.state.size(), 66);
  EXPECT_LE(server.control.size(), 21);
}

INSTANTIATE_TEST_SUITE_P(Transport, Conformance, testing::Values("Memory", "Udp", "Thread"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace tidepool::test
