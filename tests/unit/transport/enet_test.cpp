// The UDP transport's errors, and its defences against ENet's defaults.
#include <gtest/gtest.h>
#include <set>

#include <fstream>
#include <string>

#include "common/net/udp/plain_udp.hpp"
#include "common/net/udp/udp_transport.hpp"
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
  for (const std::string address : {"", "127.0.0.1", ":7777", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1",
                                    "127.0.0.1:77x", "127.0.0.256:7777", "[::1]:7777"}) {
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

TEST(Udp, RefusesAPeerCountThatEnetCannotHold) {
  expect_error(listen_udp("127.0.0.1:0", {.max_peers = 0}), ErrorCode::invalid_argument, "1 to 4095");
  expect_error(listen_udp("127.0.0.1:0", {.max_peers = 4096}), ErrorCode::invalid_argument, "1 to 4095");
}

TEST(Udp, RefusesMessagesLargerThanEnetCanCarry) {
  EXPECT_EQ(dial_udp("127.0.0.1:1", {.max_message_bytes = 9 << 20}).error().message,
            "max_message_bytes is 9437184, expected at most 8388608");
}

ENetHost& host_of(const End& end) { return *static_cast<detail::UdpTransport&>(*end.transport).host().peers->host; }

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

TEST(Udp, APeerThatCannotBeSentToDelaysNoOther) {
  UdpRig rig;
  const End& server = rig.listen({});
  rig.connect();
  const End& other = rig.connect();
  host_of(server).peers[0].address.port = 0;
  for (const PeerId peer : server.opened) server.transport->send(peer, Channel::state, numbered(1));
  server.transport->flush();
  rig.server.stalled = true;
  EXPECT_TRUE(rig.run_until([&] { return other.state.size() == 1; }, 2s));
}

TEST(Udp, APeerThatIsDroppedLeavesNoEventBehind) {
  UdpRig rig;
  ENetHost& host = host_of(rig.listen({}));
  rig.connect();
  // As ENet has it between reading a goodbye and telling of it.
  ENetPeer& peer = host.peers[0];
  peer.state = ENET_PEER_STATE_ZOMBIE;
  peer.flags |= ENET_PEER_FLAG_NEEDS_DISPATCH;
  enet_list_insert(enet_list_end(&host.dispatchQueue), &peer.dispatchList);
  static_cast<detail::PeerSlot*>(peer.data)->drop(0);
  EXPECT_TRUE(enet_list_empty(&host.dispatchQueue));
}

TEST(Udp, WhatWaitsBehindAMissingMessageLeavesRoomForIt) {
  UdpRig rig;
  const End& server = rig.listen({.max_message_bytes = 8192});
  const End& client = rig.connect();
  // As if the first had been lost.
  enet_uint16& expected = host_of(server).peers[0].channels[0].incomingReliableSequenceNumber;
  client.send(Channel::control, numbered(0));
  ASSERT_TRUE(rig.run_until([&] { return server.control.size() == 1; }));
  --expected;
  // In larger pieces than Tidepool's own.
  ENetPeer& sender = host_of(client).peers[0];
  sender.mtu = 1228;
  for (std::uint32_t i = 0; i < 1200; ++i)
    enet_peer_send(&sender, 0, enet_packet_create(numbered(i, 1180).data(), 1180, ENET_PACKET_FLAG_RELIABLE));
  ASSERT_TRUE(rig.run_until([&] { return host_of(server).peers[0].totalWaitingData > 900'000; }));
  rig.run_for(500ms);
  EXPECT_LT(host_of(server).peers[0].totalWaitingData, host_of(server).maximumWaitingData);
}

TEST(Udp, EachDialHasAnIdOfItsOwn) {
  UdpRig rig;
  rig.listen({});
  std::set<enet_uint32> ids;
  for (int i = 0; i < 5; ++i) {
    End& client = rig.dial({});
    ids.insert(host_of(client).peers[0].connectID);
    client.transport = nullptr;
  }
  EXPECT_EQ(ids.size(), 5U);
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
    client.transport = *detail::dial_plain_udp(host + std::to_string(rig.port));
    ASSERT_TRUE(rig.run_until([&] {
      client.transport->poll({}, client);
      return !client.opened.empty();
    }));
    EXPECT_EQ(client.transport->address(client.peer()), "127.0.0.1:" + std::to_string(rig.port));
  }
}

TEST(Udp, ResolvesANameToAnAddressThatTakesNoLookup) {
  EXPECT_EQ(*resolve_udp("localhost:7777"), "127.0.0.1:7777");
  EXPECT_EQ(resolve_udp("localhost").error().code, ErrorCode::invalid_argument);
}

TEST(Udp, ADialIgnoresWhatWasMeantForTheLastUserOfItsPort) {
  UdpRig rig;
  const Socket server;
  rig.port = server.port();
  const End& client = rig.dial({});
  std::optional<Socket::Datagram> call;
  ASSERT_TRUE(rig.run_until([&] { return call || (call = server.receive()); }));
  for (const ENetProtocolCommand command : {ENET_PROTOCOL_COMMAND_DISCONNECT, ENET_PROTOCOL_COMMAND_VERIFY_CONNECT}) {
    Bytes stale{0, 0, static_cast<std::uint8_t>(command)};
    stale.resize(2 + enet_protocol_command_size(stale[2]));
    server.send({call->port, stale});
    rig.run_for(50ms);
    ASSERT_TRUE(client.closed.empty()) << command;
  }
}

TEST(Udp, AGoodbyeEndsWhenAnotherDialsFromThatPort) {
  UdpRig rig;
  End& server = rig.listen({});
  const Relay relay(rig);
  End& first = rig.connect();
  first.stalled = true;
  server.send(Channel::control, numbered(1));
  server.transport->close(server.peer());
  const End& second = rig.dial({});
  ASSERT_TRUE(rig.run_until([&] { return !second.opened.empty(); }));
  EXPECT_FALSE(server.transport->closing());
}

TEST(Udp, CapsThePeersFromOneAddress) {
  UdpRig rig;
  rig.listen({.max_peers_per_address = 1});
  rig.connect();
  const End& second = rig.dial({.connect_timeout = 300ms});
  ASSERT_TRUE(rig.run_until([&] { return !second.closed.empty(); }));
  EXPECT_TRUE(second.opened.empty());
}

TEST(Udp, OnePollReadsPastOversizeDatagramsAndEnetsBatchOf256) {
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
    if (server.state.size() == 2000) return;
    client.send(Channel::state, numbered(0));
    client.transport->flush();
  };
  client.send(Channel::state, numbered(0));
  ASSERT_TRUE(rig.run_until([&] { return !server.state.empty(); }));
  EXPECT_LT(server.state.size(), 2000);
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

TEST(Udp, TheLargestDatagramStaysUnreliableAtAnyMtu) {
  const std::size_t expected = 1172;
  for (const unsigned mtu : {100U, 576U, 1000U, 4096U}) {
    UdpRig rig;
    const End& server = rig.listen({});
    RawClient client(rig.port, {.mtu = mtu});
    client.peer->mtu = std::max(mtu, 576U);  // It has made its claim, but cannot itself work below the minimum.
    rig.on_each_step = [&] { client.service(); };
    ASSERT_TRUE(rig.run_until([&] { return !server.opened.empty(); }));
    EXPECT_EQ(server.transport->max_datagram(server.peer()), expected);
    server.send(Channel::state, numbered(0, expected + 1));
    server.send(Channel::state, numbered(0, expected));
    ASSERT_TRUE(rig.run_until([&] { return !client.packet_flags.empty(); }));
    EXPECT_EQ(client.packet_flags, std::vector<enet_uint32>{ENET_PACKET_FLAG_UNSEQUENCED});
  }
}

TEST(Udp, RefusesAPeerWithOneChannel) {
  UdpRig rig;
  const End& server = rig.listen({});
  RawClient client(rig.port, {.channels = 1});
  rig.on_each_step = [&] { client.service(); };
  ASSERT_TRUE(rig.run_until([&] { return client.disconnected; }));
  EXPECT_TRUE(server.opened.empty() && server.closed.empty());
}

TEST(Udp, AHalfOpenConnectionLosesItsSlotAtTheConnectTimeout) {
  UdpRig rig;
  const End& server = rig.listen({.connect_timeout = 500ms, .max_peers = 1});
  const RawClient silent(rig.port, {});
  enet_host_flush(silent.host);
  const Time start = rig.now();
  rig.connect({.connect_timeout = 10s});
  EXPECT_GE(rig.now() - start, 500ms);
  EXPECT_EQ(server.opened.size(), 1);
  EXPECT_TRUE(server.closed.empty());
}

TEST(Udp, TheOtherSideCannotTurnTheThrottleOn) {
  UdpRig rig;
  const End& server = rig.listen({});
  Relay relay(rig);
  relay.delay = 5ms;  // ENet does not throttle a link whose first round trip is a millisecond.
  RawClient client(rig.port, {.bytes_per_second = 1000});
  const auto serviced = [&](bool done) {
    client.service();
    return done;
  };
  ASSERT_TRUE(rig.run_until([&] { return serviced(!server.opened.empty()); }));

  enet_peer_throttle_configure(client.peer, 60'000, 0, ENET_PEER_PACKET_THROTTLE_SCALE);
  relay.delay = 60ms;
  std::size_t sent = 0;
  for (const Time end = rig.now() + 3s; rig.now() < end; ++sent) {
    server.send(Channel::state, numbered(0, 100));
    rig.step();
    client.service();
  }
  EXPECT_TRUE(rig.run_until([&] { return serviced(client.packet_flags.size() == sent); }, 5s));
}

}  // namespace
}  // namespace tidepool::test
