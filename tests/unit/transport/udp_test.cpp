// The UDP transport's errors, its addresses, and what it does about loss and strangers.
#include <gtest/gtest.h>
#include <map>
#include <set>

#include <fstream>
#include <string>

#include "common/net/connection_limiter.hpp"
#include "common/net/udp/plain_udp.hpp"
#include "tests/unit/transport/loopback.hpp"
#include "tidepool/udp.hpp"

namespace tidepool::test {
namespace {

using namespace std::chrono_literals;

template <class T>
void expect_error(const Result<T>& result, ErrorCode code, const std::string& words) {
  ASSERT_FALSE(result.ok()) << words;
  EXPECT_EQ(result.error().code, code);
  EXPECT_NE(result.error().message.find(words), std::string::npos) << result.error().message;
}

TEST(Udp, RefusesAMalformedAddressAndQuotesIt) {
  for (const std::string address :
       {"", "127.0.0.1", ":7777", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:77x", "127.0.0.256:7777",
        "127.1:7777", "::1:7777", "[::1]", "[::1:7777", "[::g]:7777", "[127.0.0.1]:7777", "[]:7777"}) {
    expect_error(listen_udp(address), ErrorCode::invalid_argument, '"' + address + '"');
    expect_error(dial_udp(address), ErrorCode::invalid_argument, '"' + address + '"');
  }
  expect_error(dial_udp("127.0.0.1:0"), ErrorCode::invalid_argument, "from 1 to 65535");
}

TEST(Udp, NamesAnUnknownHost) {
  // No name has an empty label, so the resolver refuses this without asking anyone.
  expect_error(dial_udp("no..host:7777"), ErrorCode::network, "unknown host \"no..host\"");
}

TEST(Udp, SaysWhenThePortIsInUse) {
  const Socket holder;
  const std::string address = "127.0.0.1:" + std::to_string(holder.port());
  expect_error(listen_udp(address), ErrorCode::network, address + ": the port is in use");
}

TEST(Udp, RefusesAPeerCountThatItCannotHold) {
  expect_error(listen_udp("127.0.0.1:0", {.max_peers = 0}), ErrorCode::invalid_argument, "1 to 4095");
  expect_error(listen_udp("127.0.0.1:0", {.max_peers = 4096}), ErrorCode::invalid_argument, "1 to 4095");
}

TEST(Udp, RefusesMessagesLargerThanEnetCanCarry) {
  EXPECT_EQ(dial_udp("127.0.0.1:1", {.max_message_bytes = 9 << 20}).error().message,
            "max_message_bytes is 9437184, expected at most 8388608");
}

TEST(Udp, WhatAPeerSendsJustBeforeItExitsIsHeard) {
  UdpRig rig;
  const End& server = rig.listen({});
  End& client = rig.connect();
  client.send(Channel::control, numbered(7));
  client.transport->close(client.peer());
  client.stalled = true;
  client.transport.reset();
  ASSERT_TRUE(rig.run_until([&] { return !server.closed.empty(); }));
  EXPECT_EQ(numbers_of(server.control), std::vector<std::uint32_t>{7});
}

TEST(Udp, APeerThatHasGoneDelaysNoOther) {
  UdpRig rig;
  const End& server = rig.listen({});
  std::optional<Relay> relay(rig);
  const std::uint16_t direct = relay->server_port();
  rig.connect().stalled = true;
  rig.on_each_step = {};
  relay.reset();
  rig.port = direct;
  const End& other = rig.connect();
  for (int i = 0; i < 2; ++i) {
    for (const PeerId peer : server.opened) server.transport->send(peer, Channel::state, numbered(1));
  }
  server.transport->flush();
  rig.server.stalled = true;
  EXPECT_TRUE(rig.run_until([&] { return other.state.size() == 2; }, 2s));
}

TEST(Udp, BothSidesCanCloseWithLargeMessagesUnderWay) {
  UdpRig rig;
  const End& server = rig.listen({});
  const End& client = rig.connect();
  for (const End* end : {&server, &client}) {
    end->send(Channel::control, numbered(0, 200'000));
    end->transport->close(end->peer());
  }
  EXPECT_TRUE(rig.run_until([&] { return !server.transport->closing() && !client.transport->closing(); }, 10s));
}

TEST(Udp, WhatWaitsBehindAMissingMessageLeavesRoomForIt) {
  UdpRig rig;
  const End& server = rig.listen({.max_message_bytes = 8192});
  Relay relay(rig);
  const End& client = rig.connect();
  const Bytes first = numbered(0, 500);
  relay.loses = [&](const Bytes& datagram) { return !std::ranges::search(datagram, first).empty(); };
  for (std::uint32_t i = 0; i < 1200; ++i) client.send(Channel::control, numbered(i, 500));
  rig.run_for(500ms);
  EXPECT_TRUE(server.control.empty());
  relay.loses = {};
  ASSERT_TRUE(rig.run_until([&] { return server.control.size() == 1200; }));
  EXPECT_EQ(numbers_of(server.control), first_numbers(1200));
}

TEST(Udp, AConnectionOpensAndDeliversThoughThreeOfFourTriesAreLost) {
  UdpRig rig;
  const End& server = rig.listen({.connect_timeout = 20s});
  Relay relay(rig);
  std::map<std::size_t, int> tries;  // By size: the request, the answer and the message.
  relay.loses = [&](const Bytes& datagram) { return datagram.size() > 40 && ++tries[datagram.size()] % 4 != 0; };
  const End& client = rig.connect({.connect_timeout = 20s});
  client.send(Channel::control, numbered(7, 100));
  EXPECT_TRUE(rig.run_until([&] { return !server.control.empty(); }));
  EXPECT_GE(tries.size(), 3);
}

TEST(Udp, APieceThatIsLostAgainAndAgainIsRepeatedWithNoBackoff) {
  UdpRig rig;
  const End& server = rig.listen({});
  Relay relay(rig);
  const End& client = rig.connect();
  const Bytes first = numbered(0, 500);
  int tries = 0;
  // With a wait that doubled from 2 ms, the twentieth try would come after a quarter of an hour.
  relay.loses = [&](const Bytes& datagram) { return !std::ranges::search(datagram, first).empty() && ++tries < 20; };
  for (std::uint32_t i = 0; i < 3; ++i) client.send(Channel::control, numbered(i, 500));
  ASSERT_TRUE(rig.run_until([&] { return server.control.size() == 3; }));
  EXPECT_EQ(server.control.front(), first);
}

TEST(Udp, EachDialHasAnIdOfItsOwn) {
  UdpRig rig;
  const Socket server;
  rig.port = server.port();
  for (int i = 0; i < 5; ++i) rig.dial({});
  std::set<Bytes> headers;
  EXPECT_TRUE(rig.run_until([&] {
    if (const auto call = server.receive()) headers.emplace(call->bytes.begin(), call->bytes.begin() + 4);
    return headers.size() == 5;
  }));
}

TEST(Udp, ReportsTheBufferThatTheKernelGranted) {
  std::size_t most = 0;
  if (!(std::ifstream("/proc/sys/net/core/rmem_max") >> most)) GTEST_SKIP() << "the kernel does not show its limit";
  EXPECT_EQ(listen_udp("127.0.0.1:0")->receive_buffer_bytes, std::min(most, kUdpBufferBytes));
}

TEST(Udp, DialsThisMachineByNameOrByTheWildcard) {
  UdpRig rig;
  rig.listen({});
  for (const std::string host : {"localhost:", "0.0.0.0:"}) {
    End client;
    client.transport = *detail::dial_plain_udp(*detail::resolve_server(host + std::to_string(rig.port)));
    ASSERT_TRUE(rig.run_until([&] {
      client.transport->poll({}, client);
      return !client.opened.empty();
    }));
    EXPECT_EQ(client.transport->address(client.peer()), "127.0.0.1:" + std::to_string(rig.port));
  }
}

TEST(Udp, ResolvesANameToAnAddressThatTakesNoLookup) {
  EXPECT_EQ(*resolve_udp("localhost:7777"), "127.0.0.1:7777");
  EXPECT_EQ(*resolve_udp("[2001:DB8:0::1]:7777"), "[2001:db8::1]:7777");
  EXPECT_EQ(*resolve_udp("[::ffff:127.0.0.1]:7777"), "127.0.0.1:7777");
  EXPECT_EQ(resolve_udp("localhost").error().code, ErrorCode::invalid_argument);
}

/// A listener on one host, and diallers of others.
class UdpHosts : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!listen_udp("[::1]:0")) GTEST_SKIP() << "this machine has no IPv6";
  }
  void listen(const std::string& host) {
    UdpListener listener = *detail::listen_plain_udp(host + ":0");
    port = ":" + std::to_string(listener.port);
    rig.server.transport = std::move(listener.transport);
  }
  /// The host that answered, or else nothing.
  std::string reach(const std::string& host) {
    End client;
    client.transport = *detail::dial_plain_udp(*detail::resolve_server(host + port), {.connect_timeout = 2s});
    EXPECT_TRUE(rig.run_until([&] {
      client.transport->poll({}, client);
      return client.opened.size() + client.closed.size() == 1;
    }));
    const std::string address = client.opened.empty() ? port : client.transport->address(client.peer());
    return address.substr(0, address.size() - port.size());
  }

  UdpRig rig;
  std::string port;
};

TEST_F(UdpHosts, TheIpv6WildcardTakesBothFamiliesAndAnswersFromTheAddressThatWasDialled) {
  listen("[::]");
  for (const std::string host : {"127.0.0.1", "127.0.0.2", "[::1]"}) EXPECT_EQ(reach(host), host);
}

TEST_F(UdpHosts, ANameReachesWhicheverOfItsAddressesAnswers) {
  for (const std::string host : {"127.0.0.1", "[::1]"}) {
    listen(host);
    EXPECT_EQ(reach("localhost"), host);
  }
  rig.server.stalled = true;
  EXPECT_EQ(reach("localhost"), "");
}

TEST_F(UdpHosts, ANameIsListenedOnAtAllOfItsAddresses) {
  listen("localhost");
  for (const std::string host : {"127.0.0.1", "[::1]"}) EXPECT_EQ(reach(host), host);
}

TEST_F(UdpHosts, OnlyLoopbackPassesForLoopback) {
  EXPECT_TRUE(listen_udp("[::1]:0", {.loopback_only = true}));
  for (const char* address : {"[::]:0", "0.0.0.0:0", "[::ffff:0.0.0.0]:0", "[::2]:0"})
    expect_error(listen_udp(address, {.loopback_only = true}), ErrorCode::refused, "is not a loopback address");
}

TEST(Udp, LimitsCountAnIpv6PrefixOf64BitsAsOneAddress) {
  const auto address = [](const char* text) { return detail::resolve_address(text)->front(); };
  detail::UdpTraffic sent;
  std::vector<std::unique_ptr<detail::UdpConnection>> slots(2);
  for (const char* held : {"[2001:db8::1]:1", "192.0.2.1:1"}) {
    const detail::UdpConnection::Setup setup{.route = {address(held)}};
    slots.push_back(std::make_unique<detail::UdpConnection>(setup, TransportOptions(), sent));
  }
  for (const TransportOptions& options :
       {TransportOptions{.max_peers_per_address = 1}, TransportOptions{.max_pending_per_address = 1}}) {
    const auto accepts = [&](const char* from) { return decide_connect(slots, address(from), options, {}).accept; };
    EXPECT_FALSE(accepts("[2001:db8::ffff:0:0:2]:2"));
    EXPECT_TRUE(accepts("[2001:db8:0:1::1]:1"));
    EXPECT_FALSE(accepts("192.0.2.1:2"));
    EXPECT_TRUE(accepts("192.0.2.2:1"));
  }
  EXPECT_EQ(detail::subscriber_of("[2001:db8::1]:1"), detail::subscriber_of("[2001:db8::5:2]:9"));
  EXPECT_NE(detail::subscriber_of("[2001:db8::1]:1"), detail::subscriber_of("[2001:db8:0:1::1]:1"));
}

TEST(Udp, ADialIgnoresWhatWasMeantForTheLastUserOfItsPort) {
  UdpRig rig;
  const Socket server;
  rig.port = server.port();
  const End& client = rig.dial({});
  std::optional<Socket::Datagram> call;
  ASSERT_TRUE(rig.run_until([&] { return call || (call = server.receive()); }));
  const std::uint32_t id = detail::DatagramHeader::read(std::span(call->bytes).first<4>()).id;
  for (const std::uint32_t given : {id ^ 1, id}) {
    ASSERT_TRUE(client.closed.empty());
    const auto goodbye = detail::DatagramHeader{detail::DatagramKind::goodbye, false, given}.bytes();
    server.send({call->port, {goodbye.begin(), goodbye.end()}});
    rig.run_for(50ms);
  }
  EXPECT_TRUE(rig.run_until([&] { return !client.closed.empty(); }, 2s));
}

TEST(Udp, AGoodbyeDoesNotEndAnotherDialFromThatPort) {
  UdpRig rig;
  End& server = rig.listen({});
  const Relay relay(rig);
  End& first = rig.connect();
  first.stalled = true;
  server.transport->close(server.peer());
  const End& second = rig.connect();
  ASSERT_TRUE(rig.run_until([&] { return !server.transport->closing(); }, 2s));
  rig.run_for(50ms);
  EXPECT_TRUE(second.closed.empty());
}

TEST(Udp, CapsThePeersFromOneAddress) {
  UdpRig rig;
  rig.listen({.max_peers_per_address = 1});
  rig.connect();
  const End& second = rig.dial({.connect_timeout = 300ms});
  ASSERT_TRUE(rig.run_until([&] { return !second.closed.empty(); }));
  EXPECT_TRUE(second.opened.empty());
}

TEST(Udp, OnePollReadsPastOversizeDatagrams) {
  UdpRig rig;
  End& server = rig.listen({});
  const End& client = rig.connect();
  const Socket stranger;
  for (std::uint32_t i = 0; i < 300; ++i) {
    if (i < 3) stranger.send({rig.port, Bytes(5000)});
    client.send(Channel::state, numbered(i));
    client.transport->flush();
  }
  server.stalled = true;
  rig.run_for(100ms);
  server.transport->poll({}, server);
  EXPECT_EQ(server.state.size(), 300);
}

TEST(Udp, OnePollEndsThoughDatagramsKeepComing) {
  UdpRig rig;
  End& server = rig.listen({});
  const End& client = rig.connect();
  server.on_each_message = [&](PeerId, std::span<const std::uint8_t>) {
    if (server.state.size() == 10'000) return;
    client.send(Channel::state, numbered(0));
    client.transport->flush();
  };
  client.send(Channel::state, numbered(0));
  ASSERT_TRUE(rig.run_until([&] { return !server.state.empty(); }));
  EXPECT_EQ(server.state.size(), 4096 + 8 * TransportOptions().max_peers);
}

TEST(Udp, ControlFitsTheNarrowestPathAndStateFitsATunnel) {
  UdpRig rig;
  const End& server = rig.listen({});
  const Relay relay(rig);
  const End& client = rig.connect();
  for (const End* end : {&server, &client}) end->send(Channel::control, numbered(0, 20'000));
  ASSERT_TRUE(rig.run_until([&] { return !server.control.empty() && !client.control.empty(); }));
  EXPECT_LE(relay.largest_datagram, 576);
  server.send(Channel::state, numbered(0, server.transport->max_datagram(server.peer())));
  server.send(Channel::control, numbered(0, 20'000));
  ASSERT_TRUE(rig.run_until([&] { return client.control.size() == 2 && !client.state.empty(); }));
  EXPECT_GT(relay.largest_datagram, 1172);
  EXPECT_LE(relay.largest_datagram, 1200);
}

TEST(Udp, ALostControlMessageFollowsSoonAfterALongOutage) {
  UdpRig rig;
  const End& server = rig.listen({});
  Relay relay(rig);
  const End& client = rig.connect();
  relay.down = true;
  server.send(Channel::control, numbered(0));
  rig.run_for(9s);
  relay.down = false;
  EXPECT_TRUE(rig.run_until([&] { return !client.control.empty(); }, 2s));
}

TEST(Udp, AHalfOpenConnectionLosesItsSlotAtTheConnectTimeout) {
  UdpRig rig;
  const End& server = rig.listen({.connect_timeout = 500ms, .max_peers = 1});
  const auto socket = bind_loopback();
  const RawDialer silent(*socket, rig.port, 1);
  const Time start = rig.now();
  rig.connect({.connect_timeout = 10s});
  EXPECT_GE(rig.now() - start, 500ms);
  EXPECT_EQ(server.opened.size(), 1);
  EXPECT_TRUE(server.closed.empty());
}

TEST(Udp, ARequestFromAForgedAddressDrawsAtMostTwoAnswers) {
  UdpRig rig;
  rig.listen({.connect_timeout = 3s});
  const auto socket = bind_loopback();
  const RawDialer silent(*socket, rig.port, 1);
  rig.run_for(3500ms);
  std::size_t answered = 0;
  while (const auto datagram = socket->receive()) answered += datagram->bytes.size();
  EXPECT_GT(answered, 0);
  EXPECT_LE(answered, 2 * silent.sent.bytes);
}

}  // namespace
}  // namespace tidepool::test
