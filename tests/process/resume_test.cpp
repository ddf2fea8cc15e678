// An outage between the SDK and a real server, over UDP.
#include <gmock/gmock.h>

#include "tests/support/child.hpp"
#include "tidepool/client.hpp"

namespace tidepool::testing {
namespace {

TEST(RealOutage, AfterTenSecondsTheClientComesBackFromAnotherPortToTheSamePawn) {
  using namespace std::chrono_literals;
  const Folder folder;
  Child server = start_server({folder.write("game.toml", R"(
    inputs.move = { x = "float", y = "float", aim = "angle" }
    pools.Walker = { size = 2, visibility = "always" }
    stock = { pawns = { pool = "Walker", spawn_points = [{ position = [0, 0, 0] }] }, movement = { speed = 5 } })")});
  auto client = Client::connect({}, {.address = server.address()});
  ASSERT_TRUE(client);
  std::vector<std::string> story;
  const auto appeared = client->on_activate({}, [&](ActorView /*actor*/) { story.emplace_back("activate"); });
  const auto went = client->on_remove({}, [&](ActorView /*actor*/, Cause /*why*/) { story.emplace_back("remove"); });
  const auto until = [&](const std::function<bool()>& done) {
    return eventually(
        [&] {
          client->poll(steady_now());
          return done();
        },
        kPatience + 10s);
  };
  ASSERT_TRUE(until([&] { return client->pawn().has_value(); }));
  const ActorId pawn = client->pawn()->id();

  client->simulate({.loss = 1});
  const Time back = steady_now() + 10s;
  ASSERT_TRUE(until([&] { return steady_now() > back; }));
  EXPECT_EQ(client->state(), ConnectionState::resuming);
  client->simulate({});
  ASSERT_TRUE(until([&] { return client->state() != ConnectionState::resuming; }));
  ASSERT_EQ(client->state(), ConnectionState::joined) << client->disconnect_reason()->message;
  EXPECT_TRUE(server.says("player 0 resumed from 127.0.0.1:")) << server.errors();

  const std::array<Value, 3> east{1.0F, 0.0F, 0.0F};
  EXPECT_TRUE(until([&] {
    return client->control(client->manifest()->inputs[0], east) && length(client->pawn()->transform().position) > 1;
  }));
  EXPECT_EQ(client->pawn()->id(), pawn);
  EXPECT_THAT(story, ::testing::ElementsAre("activate"));
}

}  // namespace
}  // namespace tidepool::testing
