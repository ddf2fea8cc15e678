// The SDK and a server over UDP, on paths that are narrow, or that carry only one way.
#include <gmock/gmock.h>

#include <thread>

#include "tests/support/child.hpp"
#include "tests/support/mapped_port.hpp"
#include "tests/support/rig.hpp"
#include "tidepool/udp.hpp"

namespace tidepool::testing {
namespace {

using namespace std::chrono_literals;

class RealPath : public ::testing::Test {
 protected:
  /// The manifest takes several datagrams, and so does each tick's state.
  RealPath() {
    for (int i = 0; i < 100; ++i) rules.declared.pool("Unused" + std::to_string(i), {.size = 1});
    UdpListener listener = *listen_udp("127.0.0.1:0");
    path.emplace("127.0.0.1:" + std::to_string(listener.port));
    server.emplace(
        *Server::create({.settings = {.seed = 1}}, rules, std::move(listener.transport), {.stopwatch = steady_now}));
    for (int i = 0; i < 600; ++i) EXPECT_TRUE(server->world().activate(crate));
    rules.ticking = [this] {
      Random& random = server->world().random();
      for (const Actor actor : server->world().actors(crate)) {
        if (random.chance(0.3)) actor.set(noise, random.next());
      }
    };
    client.emplace(*Client::connect(rules.declared, {.address = path->address}));
  }

  /// The server ticks 30 times a second, and the client polls 20 ms after each tick.
  bool until(const std::function<bool()>& done, Time limit = 20s) {
    for (const Time end = steady_now() + limit; !done() && steady_now() < end;) {
      server->tick(steady_now());
      path->pump();
      std::this_thread::sleep_for(20ms);
      client->poll(steady_now());
      path->pump();
      std::this_thread::sleep_for(13ms);
    }
    return done();
  }
  /// Whether the mirror comes to keep up with the server for two seconds.
  bool catches_up() {
    Tick behind_at = server->world().tick();
    return until([&] {
      if (client->complete_tick() + 5 < server->world().tick()) behind_at = server->world().tick();
      return server->world().tick() - behind_at > 60;
    });
  }

  ScriptedRules rules;
  PoolId crate = rules.declared.pool("Crate", {.size = 600});
  Field<std::uint64_t> noise = rules.declared.field<std::uint64_t>(crate, "noise");
  std::optional<MappedPort> path;
  std::optional<Server> server;
  std::optional<Client> client;
};

TEST_F(RealPath, NoDatagramIsOver1200Bytes) {
  std::size_t largest = 0;
  path->loses = [&](bool /*to_server*/, std::size_t bytes) {
    largest = std::max(largest, bytes);
    return false;
  };
  ASSERT_TRUE(catches_up());
  EXPECT_GT(largest, 1100U);
  EXPECT_LE(largest, 1200U);
}

TEST_F(RealPath, AClientJoinsThroughTheNarrowestPath) {
  path->loses = [](bool /*to_server*/, std::size_t bytes) { return bytes > 576; };
  EXPECT_TRUE(catches_up());
}

TEST_F(RealPath, TheMirrorGoesOnWhenThePathNarrowsInMidMatch) {
  ASSERT_TRUE(catches_up());
  path->loses = [](bool /*to_server*/, std::size_t bytes) { return bytes > 1000; };
  EXPECT_TRUE(catches_up());
  EXPECT_EQ(client->stats().resumes, 0U);
}

TEST_F(RealPath, AClientWhoseUplinkAloneHasDiedResumes) {
  ASSERT_TRUE(catches_up());
  path->loses = [](bool to_server, std::size_t /*bytes*/) { return to_server; };
  ASSERT_TRUE(until([&] { return client->state() == ConnectionState::resuming; }, 10s));
  path->loses = {};
  EXPECT_TRUE(catches_up());
  EXPECT_EQ(client->state(), ConnectionState::joined);
}

TEST_F(RealPath, TheRoundTripLeavesOutTheWaitsForATickAndAPoll) {
  ASSERT_TRUE(catches_up());
  EXPECT_TRUE(until([&] { return server->connections().at(0).round_trip < 15ms; }, 10s));
}

}  // namespace
}  // namespace tidepool::testing
