// Handles, pointers and structs at the edge of the C ABI.
#include <cmath>
#include <stdexcept>
#include <thread>

#include "tests/c_api/c_client.hpp"
#include "tidepool/events.hpp"

namespace tidepool::testing {
namespace {

static_assert(TP_EVENT_SOUGHT == static_cast<int>(EventKind::sought) &&
              TP_REFUSED == static_cast<int>(ErrorCode::refused) &&
              TP_TYPE_PLAYER == static_cast<int>(FieldType::player) &&
              TP_KIND_EFFECT == static_cast<int>(PoolKind::effect));

TEST(CBoundary, NullStaleAndForeignHandlesGiveErrors) {
  const SilentPort port;
  tp_schema schema = 0;
  EXPECT_OK(tp_schema_create(&schema));
  const tp_client stale = CClient(port.address()).handle;
  const CClient later(port.address());
  for (const tp_client handle : {tp_client{0}, stale, schema, ~tp_client{0}}) {
    auto status = sized<tp_client_status>();
    for (const tp_result result : {tp_client_poll(handle, 0, nullptr), tp_client_get_status(handle, &status),
                                   tp_client_destroy(handle), tp_control(handle, "move", nullptr, 0),
                                   tp_replay_step(handle), tp_scene_update(handle, 0), tp_pools_clear(handle)})
      EXPECT_EQ(result, TP_BAD_HANDLE);
  }
  EXPECT_THAT(tp_last_error(), HasSubstr("or it has been destroyed"));
  tp_step step{};
  EXPECT_EQ(tp_step_teleport(&step, &step.position), TP_BAD_HANDLE);
  EXPECT_OK(tp_schema_destroy(schema));
  EXPECT_EQ(tp_schema_pool(schema, "A", 0), TP_BAD_HANDLE);
}

TEST(CBoundary, NullPointersAndWildNumbersGiveErrors) {
  const SilentPort port;
  const CClient client(port.address());
  const tp_client handle = client.handle;
  tp_client made = 7;
  tp_value value{};
  auto event = sized<tp_event>();
  for (const tp_result result :
       {tp_client_create(nullptr, &made), tp_client_get_status(handle, nullptr), tp_client_get_stats(handle, nullptr),
        tp_actors(handle, nullptr, nullptr, nullptr), tp_field_get(handle, 0, nullptr, &value),
        tp_client_level_loaded(handle, nullptr), tp_client_set_mesh(handle, nullptr), tp_event_get(handle, 0, &event),
        tp_client_poll(handle, NAN, nullptr), tp_client_poll(handle, 1e300, nullptr),
        tp_client_simulate(handle, 0, 0, NAN), tp_replay_seek(handle, 1), tp_token_check(nullptr),
        tp_to_engine(TP_SPACE_UNITY, nullptr), tp_schema_create(nullptr)})
    EXPECT_EQ(result, TP_INVALID_ARGUMENT);
  EXPECT_EQ(made, 0U);
  EXPECT_EQ(tp_field_get(handle, 0, "phase", &value), TP_NOT_CONNECTED);
  EXPECT_TRUE(client.ids(nullptr).empty());
  EXPECT_STREQ(tp_cause_name(-1), "unknown");
  EXPECT_STREQ(tp_reason_name(9), "kicked");
}

TEST(CBoundary, StructsMayBeShorterOrLongerThanTheLibrarys) {
  const SilentPort port;
  struct {
    tp_client_options known = sized<tp_client_options>();
    std::uint64_t later = 0;
  } newer;
  newer.known.size = sizeof newer;
  newer.known.address = port.address().c_str();
  tp_client client = 0;
  EXPECT_OK(tp_client_create(&newer.known, &client));

  auto older = sized<tp_client_status>();
  older.size = offsetof(tp_client_status, message);
  older.state = -1;
  older.tick = 77;
  EXPECT_OK(tp_client_get_status(client, &older));
  EXPECT_EQ(older.state, TP_CONNECTING);
  EXPECT_EQ(older.tick, 77) << "it wrote past the end of the caller's struct";
  older.size = 0;
  EXPECT_EQ(tp_client_get_status(client, &older), TP_INVALID_ARGUMENT);
  EXPECT_THAT(tp_last_error(), HasSubstr("set it to the struct's sizeof"));
  EXPECT_OK(tp_client_destroy(client));

  newer.later = 1;
  EXPECT_EQ(tp_client_create(&newer.known, &client), TP_INVALID_ARGUMENT);
  EXPECT_THAT(tp_last_error(), HasSubstr("this version of the library does not have"));
}

TEST(CBoundary, ACallbackCannotDestroyItsClientOrThrowThroughIt) {
  const SilentPort port;
  auto options = sized<tp_client_options>();
  tp_client client = 0;
  options.address = port.address().c_str();
  options.log_user = &client;
  options.log = [](void* own, std::int32_t /*level*/, const char* /*line*/) {
    EXPECT_EQ(tp_client_destroy(*static_cast<tp_client*>(own)), TP_BUSY);
    EXPECT_EQ(tp_client_poll(*static_cast<tp_client*>(own), 0, nullptr), TP_BUSY);
    throw std::runtime_error("from the log");
  };
  EXPECT_OK(tp_client_create(&options, &client));
  EXPECT_OK(tp_client_disconnect(client));
  EXPECT_EQ(tp_client_poll(client, 0, nullptr), TP_INTERNAL);
  EXPECT_STREQ(tp_last_error(), "from the log");
  EXPECT_EQ(tp_client_poll(client, 0, nullptr), TP_INTERNAL);
  EXPECT_OK(tp_client_destroy(client));
}

TEST(CBoundary, ConvertsToAnEnginesSpaceAndBack) {
  tp_transform transform{{1, 2, 3}, {0, 0, 0, 1}, {1, 1, 1}};
  EXPECT_OK(tp_to_engine(TP_SPACE_UNREAL, &transform));
  EXPECT_EQ(transform.position.y, -200);
  EXPECT_OK(tp_from_engine(TP_SPACE_UNREAL, &transform));
  EXPECT_EQ(transform.position.y, 2);
  EXPECT_EQ(tp_to_engine(0, &transform), TP_INVALID_ARGUMENT);
}

TEST(CBoundary, AThousandClientsJoinAndAreDestroyedOnTwoThreads) {
  const Folder folder;
  const Child server = start_server({folder.write("game.toml", R"(
    game.tick_rate = 128
    server = { max_players = 1000, max_pending_per_address = 2000 }
    pools.Rock = { size = 4, fields.label = "string" }
    spawners.Rocks = { pool = "Rock", batch = 4, max_alive = 4 })")});
  const std::string address = server.address();
  const auto churn = [&] {
    for (int round = 0; round < 25; ++round) {
      std::vector<std::unique_ptr<CClient>> clients(20);
      for (auto& client : clients) client = std::make_unique<CClient>(address);
      ASSERT_TRUE(eventually([&] {
        std::erase_if(clients, [](const auto& client) {
          client->poll();
          return client->ids(nullptr).size() == 4;
        });
        return clients.empty();
      }));
    }
  };
  const std::jthread other(churn);
  churn();
}

}  // namespace
}  // namespace tidepool::testing
