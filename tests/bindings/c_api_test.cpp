// The C ABI's transports, requests, collision, init states and schemas, against a server in virtual time.
#include <deque>
#include <fstream>

#include "tests/bindings/kit_rules.hpp"
#include "tests/c_api/c_client.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/sealing.hpp"
#include "tidepool/server.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;

/// A game's own transport, over a `MemoryLink`.
class Relay {
 public:
  explicit Relay(MemoryLink& link) : link_(link) {
    table.user = this;
    table.dial = [](void* user) -> std::uint64_t {
      Relay& self = *static_cast<Relay*>(user);
      self.ends.emplace_back().end = self.link_.dial({.delay = std::chrono::milliseconds(30)});
      return self.ends.size();
    };
    table.receive = [](void* user, std::uint64_t connection, tp_packet* packet) {
      End& own = end_of(user, connection);
      own.end.transport->poll(static_cast<Relay*>(user)->now, own);
      if (own.packets.empty()) return;
      own.last = std::move(own.packets.front());
      own.packets.pop_front();
      *packet = {own.last.first, own.last.second.data(), own.last.second.size()};
    };
    table.send = [](void* user, std::uint64_t connection, tp_bool reliable, const void* bytes, std::size_t length) {
      if (end_of(user, connection).muted) return;
      const MemoryLink::ClientEnd& end = end_of(user, connection).end;
      end.transport->send(end.peer, reliable != 0 ? Channel::control : Channel::state,
                          {static_cast<const std::uint8_t*>(bytes), length});
    };
    table.close = [](void* user, std::uint64_t connection) { ++end_of(user, connection).closes; };
  }

  struct End : TransportListener {
    void on_open(PeerId /*peer*/) override { packets.emplace_back(TP_PACKET_OPENED, Bytes()); }
    void on_message(PeerId /*peer*/, Channel channel, std::span<const std::uint8_t> bytes) override {
      packets.emplace_back(channel == Channel::control ? TP_PACKET_RELIABLE : TP_PACKET_UNRELIABLE,
                           Bytes(bytes.begin(), bytes.end()));
    }
    void on_close(PeerId /*peer*/, CloseReason /*reason*/) override { packets.emplace_back(TP_PACKET_CLOSED, Bytes()); }

    MemoryLink::ClientEnd end;
    std::deque<std::pair<std::int32_t, Bytes>> packets;
    std::pair<std::int32_t, Bytes> last;
    int closes = 0;
    bool muted = false;
  };

  tp_transport table = sized<tp_transport>();
  std::deque<End> ends;
  Time now{};

 private:
  static End& end_of(void* user, std::uint64_t connection) {
    return static_cast<Relay*>(user)->ends.at(connection - 1);
  }

  MemoryLink& link_;
};

void kit_step(void* /*user*/, tp_step* step) {
  tp_value x{}, dash{}, stamina{};
  auto walk = sized<tp_walk>();
  EXPECT_OK(tp_walk_defaults(&walk));
  EXPECT_OK(tp_step_input(step, "x", &x));
  EXPECT_OK(tp_step_input(step, "dash", &dash));
  EXPECT_OK(tp_step_get(step, "stamina", &stamina));
  walk.x = x.real;
  walk.speed = 4;
  EXPECT_OK(tp_step_walk(step, &walk));
  if (dash.integer == 0 || stamina.integer-- == 0) return;
  const tp_transform here{step->position, {0, 0, 0, 1}, {1, 1, 1}};
  const tp_vec3 still{}, aside{0, 2, 0};
  EXPECT_OK(tp_step_set(step, "stamina", &stamina));
  EXPECT_OK(tp_step_activate(step, "Dust", &here, &still));
  EXPECT_OK(tp_step_move_by(step, &aside));
}

void kit_wall(void* /*user*/, const tp_sweep* sweep, tp_sweep_hit* hit) {
  const float stop = KitRules::kWall - sweep->radius;
  const tp_vec3 from = sweep->from, to = sweep->to;
  if (to.x <= from.x || to.x < stop) return;
  *hit = {1, std::max((stop - from.x) / (to.x - from.x), 0.0F), {KitRules::kWall, from.y, from.z}, {-1, 0, 0}, {}, 0};
}

tp_member text_member(const char* name, std::string_view text) {
  tp_member member = member_of(name, TP_TEXT, 0);
  member.value.text = text.data();
  member.value.length = text.size();
  return member;
}

class CKit : public ::testing::Test {
 protected:
  CKit() {
    options.transport = &relay.table;
    EXPECT_OK(tp_schema_create(&options.schema));
    EXPECT_OK(tp_schema_step(options.schema, "movement", kit_step, nullptr));
  }
  ~CKit() override { tp_schema_destroy(options.schema); }

  void join() {
    client.emplace("", options);
    run(30);
  }

  /// Each tick also sends `move`, once there is a pawn.
  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      server.tick(relay.now += std::chrono::nanoseconds(33'333'333));
      std::size_t count = 0;
      const double now = std::chrono::duration<double>(relay.now).count();
      EXPECT_OK(tp_client_poll(client->handle, now, &count));
      for (std::size_t index = 0; index < count && client->hear; ++index) {
        auto event = sized<tp_event>();
        EXPECT_OK(tp_event_get(client->handle, index, &event));
        client->hear(event, index);
      }
      if (client->status().pawn != 0) tp_send_input(client->handle, "move", move.data(), move.size());
      if (scene != 0) tp_scene_update(scene, now);
    }
  }

  [[nodiscard]] tp_client_stats stats() const {
    auto stats = sized<tp_client_stats>();
    EXPECT_OK(tp_client_get_stats(client->handle, &stats));
    return stats;
  }

  MemoryLink link{1};
  KitRules rules;
  Server server = *Server::create(*load_game(TIDEPOOL_BINDINGS "/kit.toml"), rules, seal_listener(link.listen()));
  Relay relay{link};
  tp_client_options options = sized<tp_client_options>();
  std::array<tp_member, 2> move{member_of("x", TP_REAL, 0), member_of("dash", TP_INTEGER, 0)};
  std::optional<CClient> client;
  tp_scene scene = 0;
};

TEST_F(CKit, ItsOwnTransportResumesAndIsClosedOnceForEachDial) {
  join();
  const tp_id pawn = client->status().pawn;
  ASSERT_NE(pawn, 0U);
  relay.ends[0].packets.emplace_back(TP_PACKET_LOST, Bytes());
  run(60);
  EXPECT_EQ(stats().resumes, 1U);
  EXPECT_EQ(client->status().viewed_pawn, pawn);
  client.reset();
  ASSERT_EQ(relay.ends.size(), 2U);
  for (const Relay::End& end : relay.ends) EXPECT_EQ(end.closes, 1);
}

TEST_F(CKit, ATransportThatNeverOpensIsUnreachable) {
  relay.table.receive = [](void* /*user*/, std::uint64_t /*connection*/, tp_packet* /*packet*/) {};
  join();
  run(150);
  EXPECT_EQ(client->status().reason, TP_REASON_UNREACHABLE);
  relay.table.close = nullptr;
  tp_client other = 0;
  EXPECT_EQ(tp_client_create(&options, &other), TP_INVALID_ARGUMENT);
}

TEST_F(CKit, EachRequestEndsInOneAnswer) {
  join();
  Words answers;
  client->hear = [&](const tp_event& event, std::size_t index) {
    if (event.kind != TP_EVENT_ANSWER) return;
    tp_value mood{};
    EXPECT_EQ(tp_event_member(client->handle, index, "mood", &mood), event.result);
    answers.push_back(std::to_string(event.request) + " " + event.name + " " + std::to_string(event.result) + " " +
                      (event.result == TP_OK ? std::to_string(mood.integer) : event.error));
  };
  std::uint64_t id = 0;
  const tp_member angry = text_member("mood", "angry"), no = text_member("text", "no"),
                  typo = text_member("mood", "angy");
  EXPECT_OK(tp_request(client->handle, "echo", &angry, 1, 0, &id));
  EXPECT_OK(tp_request(client->handle, "echo", &no, 1, 0, &id));
  run(10);
  EXPECT_OK(tp_client_simulate(client->handle, 0.2, 0, 0));
  EXPECT_OK(tp_request(client->handle, "echo", nullptr, 0, 0.01, &id));
  run(30);
  EXPECT_THAT(answers, ElementsAre("1 echo 0 1", "2 echo 12 not today", "3 echo 13 no answer came within 0.01 s"));
  EXPECT_EQ(tp_request(client->handle, "travel", nullptr, 0, 0, &id), TP_INVALID_ARGUMENT);
  EXPECT_EQ(tp_request(client->handle, "echo", &typo, 1, 0, &id), TP_INVALID_ARGUMENT);
  EXPECT_THAT(tp_last_error(), HasSubstr(R"(did you mean "angry")"));
}

TEST_F(CKit, ATransferGivesTheNextAddress) {
  join();
  const tp_member address = text_member("address", "127.0.0.1:9");
  EXPECT_OK(tp_send_event(client->handle, "travel", &address, 1));
  run(10);
  EXPECT_EQ(client->status().reason, TP_REASON_TRANSFERRED);
  EXPECT_STREQ(client->status().transfer_address, "127.0.0.1:9");
}

TEST_F(CKit, WithTheServersColliderAWallCostsNoCorrection) {
  const auto corrections_at_wall = [&] {
    join();
    run(30);
    const std::uint64_t before = stats().corrections;
    move[0].value.real = 1;
    run(60);
    move[0].value.real = 0;
    EXPECT_NEAR(client->actor(client->status().pawn).transform.position.x, 2.5, 0.02);
    return stats().corrections - before;
  };
  EXPECT_GT(corrections_at_wall(), 0U);
  auto system = sized<tp_system>();
  system.sweep = kit_wall;
  options.system = &system;
  EXPECT_EQ(corrections_at_wall(), 0U);
}

TEST_F(CKit, ASystemDrawsActorsAndMovesItsOwnPredictions) {
  struct Seen {
    tp_id lifted = 0;
    float floor = 1;
  } seen;
  auto system = sized<tp_system>();
  system.user = &seen;
  system.on_poll = [](void* user, float /*smoothing*/) {
    const tp_sweep down{{0, 0, 4}, {0, 0, -4}, 0, 0, 0, 0};
    const tp_transform place{};
    tp_sweep_hit hit{};
    EXPECT_OK(tp_system_sweep(&down, &hit));
    static_cast<Seen*>(user)->floor = hit.fraction;
    EXPECT_EQ(tp_system_draw_at(1, &place), TP_BAD_HANDLE);
  };
  system.on_draw = [](void* user, tp_bool /*in_poll*/) {
    const tp_transform high{{0, 0, 7}, {0, 0, 0, 1}, {1, 1, 1}};
    EXPECT_OK(tp_system_draw_at(static_cast<Seen*>(user)->lifted, &high));
  };
  system.take_launch = [](void* /*user*/, const char* pool, const tp_vec3* /*origin*/, tp_motion* /*motion*/) {
    return std::string(pool) == "Dust" ? 1 : 0;
  };
  system.move_prediction = [](void* /*user*/, tp_motion* motion) { motion->position.z += 1; };
  options.system = &system;
  join();
  EXPECT_EQ(seen.floor, 0.5F);
  EXPECT_EQ(tp_system_resimulate(), TP_BAD_HANDLE);

  move[1].value.integer = 1;
  run(3);
  auto prediction = sized<tp_prediction>();
  EXPECT_OK(tp_prediction_get(client->handle, 0, &prediction));
  EXPECT_GT(prediction.transform.position.z, 1.5F);
  seen.lifted = server.world().activate(PoolId("schema"))->id().bits();
  run(10);
  EXPECT_EQ(client->actor(seen.lifted).render_transform.position.z, 7);
}

TEST_F(CKit, ListsThatACallbackReadsInAPollAreRightThenAndAfter) {
  auto system = sized<tp_system>();
  system.user = &client;
  system.on_poll = [](void* user, float /*smoothing*/) {
    const CClient& own = **static_cast<std::optional<CClient>*>(user);
    (void)own.ids(nullptr);
    for (const tp_id note : own.ids("notes", 0)) EXPECT_EQ(own.field(note, "big").holds, TP_INTEGER);
  };
  system.sweep = [](void* user, const tp_sweep* /*sweep*/, tp_sweep_hit* /*hit*/) {
    (void)(*static_cast<std::optional<CClient>*>(user))->ids("Dust");
  };
  options.system = &system;
  join();
  std::size_t dust = 0;
  std::uint64_t id = 0;
  client->hear = [&](const tp_event& event, std::size_t /*index*/) { dust += event.kind == TP_EVENT_ACTIVATE ? 1 : 0; };
  EXPECT_OK(tp_request(client->handle, "echo", nullptr, 0, 0, &id));
  for (int tick = 0; tick < 8; ++tick) {
    (void)server.world().activate(PoolId("Dust"));
    run(1);
    EXPECT_EQ(client->ids("Dust").size(), dust);
  }
  EXPECT_EQ(client->ids("notes", 0).size(), 1U);
}

TEST_F(CKit, ARejoinKeyTakesOverItsOwnPlayerAndNoOther) {
  const auto join_with = [&](const char* key) {
    // The earlier client falls silent, as after a crash.
    if (client) relay.ends.back().muted = true;
    options.rejoin_key = key;
    join();
    return client->status().pawn;
  };
  const tp_id pawn = join_with("sixteen bytes or more");
  EXPECT_EQ(join_with("sixteen bytes or more"), pawn);
  EXPECT_NE(join_with("another sixteen bytes"), pawn);
  const tp_id keyless = join_with(nullptr);
  EXPECT_NE(join_with(nullptr), keyless);
  tp_client other = 0;
  options.rejoin_key = "short";
  EXPECT_EQ(tp_client_create(&options, &other), TP_INVALID_ARGUMENT);
}

TEST_F(CKit, ItsOwnGeometryReplacesTheServersMesh) {
  join();
  const auto nothing = [](void* /*user*/, const tp_sweep* /*sweep*/, tp_sweep_hit* /*hit*/) {};
  const std::uint64_t before = stats().corrections;
  run(30);
  EXPECT_EQ(stats().corrections, before);
  EXPECT_OK(tp_client_set_geometry(client->handle, nothing, nullptr));
  run(30);
  EXPECT_GT(stats().corrections, before) << "it predicts a fall through the floor";
  auto shape = sized<tp_mesh>();
  EXPECT_OK(tp_client_get_shape(client->handle, 0, &shape));
  EXPECT_EQ(shape.triangle_count, 12U);
  EXPECT_EQ(tp_client_get_shape(client->handle, client->status().shape_count, &shape), TP_INVALID_ARGUMENT);
}

TEST_F(CKit, AFeatureWaitsAtItsGateUntilItIsRetried) {
  struct Loader {
    bool loaded = false;
    Words steps, waits;
  } loader;
  client.emplace("", options);
  auto feature = sized<tp_feature>();
  feature.name = "Hero";
  feature.coordinates = 1;
  feature.user = &loader;
  feature.gate = [](void* user, const tp_init_step* step) {
    return static_cast<Loader*>(user)->loaded || std::string(step->to) == "Spawned" ? nullptr : "its mesh";
  };
  feature.handler = [](void* user, const tp_init_step* step) {
    static_cast<Loader*>(user)->steps.emplace_back(step->to);
  };
  const std::array chain{"Spawned", "Ready"};
  std::uint32_t id = 0;
  EXPECT_OK(tp_init_set_chain(client->handle, chain.data(), chain.size()));
  EXPECT_OK(tp_init_define(client->handle, &feature, &id));
  EXPECT_OK(tp_init_add_to_pool(client->handle, "Runner", id));
  run(30);
  const auto note = [](void* user, const tp_init_step* wait) {
    static_cast<Loader*>(user)->waits.push_back(std::string(wait->feature) + " " + wait->to + " " + wait->reason);
  };
  EXPECT_OK(tp_init_waits(client->handle, 0, note, &loader));
  EXPECT_THAT(loader.waits, ElementsAre("Hero Ready its mesh"));
  loader.loaded = true;
  EXPECT_OK(tp_init_retry(client->handle, 0));
  run(1);
  tp_bool ready = 0;
  EXPECT_OK(tp_init_ready(client->handle, client->status().pawn, &ready));
  EXPECT_EQ(ready, 1);
  EXPECT_THAT(loader.steps, ElementsAre("Spawned", "Ready"));
}

TEST_F(CKit, AnEnumInAnotherOrderIsAMismatch) {
  EXPECT_OK(tp_schema_expect(options.schema, TP_DECLARES_POOL, -1, "$world", 0));
  EXPECT_OK(tp_schema_expect(options.schema, TP_DECLARES_FIELD, 0, "weather", TP_TYPE_ENUM));
  EXPECT_OK(tp_schema_expect(options.schema, TP_DECLARES_ENUM_VALUE, 1, "clear", 0));
  EXPECT_EQ(tp_schema_expect(options.schema, TP_DECLARES_LIST, 1, "notes", 0), TP_INVALID_ARGUMENT);
  EXPECT_EQ(tp_schema_expect(options.schema, TP_DECLARES_FIELD, 3, "x", 0), TP_INVALID_ARGUMENT);
  join();
  EXPECT_EQ(client->status().state, TP_JOINED);
  EXPECT_OK(tp_schema_expect(options.schema, TP_DECLARES_ENUM_VALUE, 1, "default", 0));
  join();
  EXPECT_EQ(client->status().reason, TP_REASON_SCHEMA_MISMATCH);
  EXPECT_THAT(client->status().message, HasSubstr(R"(the client has enum "clear" "default")"));
}

TEST_F(CKit, ASceneByNameNeedsNoAssetsAndSaysWhenAPredictionIsAdopted) {
  struct Objects {
    Words names;
    std::map<tp_id, std::uint64_t> adopted;
  } objects;
  auto engine = sized<tp_engine>();
  engine.user = &objects;
  engine.create = [](void* user, const char* name, std::int32_t /*kind*/) -> std::uint64_t {
    static_cast<Objects*>(user)->names.emplace_back(name);
    return static_cast<Objects*>(user)->names.size();
  };
  engine.show = engine.hide = engine.destroy = [](void* /*user*/, std::uint64_t /*object*/) {};
  engine.place = [](void* /*user*/, std::uint64_t /*object*/, const tp_transform* /*world*/,
                    const tp_transform* /*at*/) {};
  engine.adopted = [](void* user, std::uint64_t object, tp_id actor) {
    static_cast<Objects*>(user)->adopted[actor] = object;
  };
  join();
  tp_pools pools = 0;
  auto by_name = sized<tp_scene_options>();
  by_name.by_name = 1;
  EXPECT_OK(tp_pools_create(&engine, &pools));
  EXPECT_OK(tp_scene_create_with(client->handle, pools, &by_name, &scene));
  move[1].value.integer = 1;
  run(30);
  ASSERT_EQ(objects.adopted.size(), 3U);
  for (const tp_id dust : client->ids("Dust")) EXPECT_EQ(objects.names.at(objects.adopted.at(dust) - 1), "Dust");
  auto shown = sized<tp_scene_stats>();
  EXPECT_OK(tp_scene_get_stats(scene, &shown));
  EXPECT_EQ(shown.shown, 5U) << "the runner, the lift and the dust";
  EXPECT_OK(tp_pools_destroy(pools));
}

TEST_F(CKit, ARecordingInMemoryPlaysBack) {
  Bytes recording;
  options.record_user = &recording;
  options.record_sink = [](void* user, const void* bytes, std::size_t length) {
    std::copy_n(static_cast<const std::uint8_t*>(bytes), length, std::back_inserter(*static_cast<Bytes*>(user)));
    return 1;
  };
  join();
  const tp_id pawn = client->status().pawn;
  client.reset();
  options.record_sink = nullptr;
  options.replay_bytes = recording.data();
  options.replay_size = recording.size();
  client.emplace("", options);
  run(15);
  EXPECT_EQ(client->status().pawn, pawn);
}

TEST(CHeader, NamesEachCauseAndReasonAsTheLibraryDoes) {
  std::ifstream file(TIDEPOOL_BINDINGS "/../../client/include/tidepool.h");
  std::string header(std::istreambuf_iterator<char>(file), {});
  std::ranges::transform(header, header.begin(), [](unsigned char letter) { return std::tolower(letter); });
  int named = 0;
  for (const auto& [prefix, name_of] : {std::pair("tp_cause_", &tp_cause_name), {"tp_reason_", &tp_reason_name}}) {
    for (int number = 0; number < TP_CAUSE_FIRST_OF_GAME; ++number) {
      if (std::string(name_of(number)) == name_of(TP_CAUSE_FIRST_OF_GAME - 1)) continue;
      EXPECT_NE(header.find(prefix + std::string(name_of(number)) + " = " + std::to_string(number)), std::string::npos)
          << name_of(number);
      ++named;
    }
  }
  EXPECT_GE(named, 37);
}

}  // namespace
}  // namespace tidepool::testing
