// Playing real games through the C ABI.
#include <csignal>
#include <utility>

#include "tests/c_api/c_client.hpp"

namespace tidepool::testing {
namespace {

using ::testing::Contains;

Words declared(const CClient& client) {
  Words paths;
  std::size_t count = 0;
  EXPECT_OK(tp_declaration_count(client.handle, &count));
  for (std::size_t index = 0; index < count; ++index) {
    auto one = sized<tp_declaration>();
    EXPECT_OK(tp_declaration_get(client.handle, index, &one));
    paths.push_back((one.parent < 0 ? "" : paths.at(static_cast<std::size_t>(one.parent)) + "/") + one.name);
  }
  return paths;
}

TEST(CPlay, TwoClientsInOneProcessSeeEachOthersPawnsPartsAndShots) {
  const Child server = start_server();
  auto options = sized<tp_client_options>();
  options.name = "Ann";
  CClient ann(server.address(), options), bob(server.address());
  const auto both_until = [&](const std::function<bool()>& done) {
    return bob.until([&] {
      ann.poll();
      return done();
    });
  };
  auto seen = sized<tp_player>();
  ASSERT_TRUE(both_until([&] {
    return tp_player_get(bob.handle, ann.status().player, &seen) == TP_OK && seen.pawn != 0 && ann.status().pawn != 0;
  }));
  EXPECT_STREQ(seen.name, "Ann");
  EXPECT_EQ(bob.actor(seen.pawn).owner, ann.status().player);
  EXPECT_THAT(ann.log, Contains("joined \"Arena\""));
  EXPECT_THAT(declared(ann),
              ::testing::IsSupersetOf({"Pawn/buffs/kind/haste", "Pawn/$parts", "move/fire", "$world/scoreboard"}));
  ASSERT_TRUE(both_until([&] { return bob.ids("scoreboard", 0).size() == 2; }));
  EXPECT_EQ(bob.field(bob.ids("scoreboard", 0)[0], "player").holds, TP_ID);
  auto mesh = sized<tp_mesh>();
  EXPECT_OK(tp_client_get_mesh(ann.handle, &mesh));
  EXPECT_GT(mesh.triangle_count, 12U);
  EXPECT_OK(tp_client_set_mesh(ann.handle, &mesh));

  ASSERT_TRUE(both_until([&] { return !bob.ids("$parts", seen.pawn).empty(); }));
  Words removed_parts;
  bob.hear = [&](const tp_event& event, std::size_t /*index*/) {
    auto part = sized<tp_part>();
    if (event.kind != TP_EVENT_ITEMS_REMOVED || std::string(event.name) != "$parts") return;
    EXPECT_OK(tp_part_get(bob.handle, event.items[0], &part));
    removed_parts.emplace_back(part.part_class);
  };
  const tp_member outfit = member_of("outfit", TP_INTEGER, 1);
  EXPECT_OK(tp_send_event(ann.handle, "wear", &outfit, 1));
  ASSERT_TRUE(both_until([&] { return !removed_parts.empty(); }));
  EXPECT_NE(removed_parts[0], "");

  tp_id shot = 0;
  bob.hear = [&](const tp_event& event, std::size_t /*index*/) {
    if (event.kind == TP_EVENT_REMOVE && std::string(event.name) == "Bullet" &&
        bob.actor(event.actor).owner == ann.status().player)
      shot = event.actor;
  };
  const tp_member fire = member_of("fire", TP_INTEGER, 1);
  ASSERT_TRUE(both_until([&] { return tp_control(ann.handle, "move", &fire, 1) == TP_OK && shot != 0; }));
  EXPECT_EQ(bob.actor(shot).active, 0);
  bob.hear = {};
  bob.poll();
  auto gone = sized<tp_actor>();
  EXPECT_EQ(tp_actor_get(bob.handle, shot, &gone), TP_STALE_ID);

  const tp_member wrong = member_of("x", TP_INTEGER, 1), unknown = member_of("z", TP_REAL, 1);
  EXPECT_EQ(tp_control(ann.handle, "move", &wrong, 1), TP_INVALID_ARGUMENT);
  EXPECT_STREQ(tp_last_error(), "\"x\" is of type float, so it takes a float, and not an integer");
  EXPECT_EQ(tp_send_input(ann.handle, "move", &unknown, 1), TP_INVALID_ARGUMENT);
  const tp_member too_far = member_of("x", TP_REAL, 7);
  EXPECT_EQ(tp_control(ann.handle, "move", &too_far, 1), TP_INVALID_ARGUMENT);
  EXPECT_THAT(tp_last_error(), ::testing::HasSubstr(R"(member "x" of input "move" is 7)"));
  const tp_id* ids = nullptr;
  std::size_t count = 0;
  EXPECT_EQ(tp_actors(ann.handle, "Pwan", &ids, &count), TP_UNKNOWN_POOL);
  EXPECT_EQ(tp_items(ann.handle, 0, "scorebord", &ids, &count), TP_INVALID_ARGUMENT);
}

/// As dash_server.cpp has it.
void dash_in_c(void* /*user*/, tp_step* step) {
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
  const tp_vec3 still{}, aside{step->position.x, step->position.y + 2, step->position.z};
  EXPECT_OK(tp_step_set(step, "stamina", &stamina));
  EXPECT_OK(tp_step_activate(step, "Dust", &here, &still));
  EXPECT_OK(tp_step_teleport(step, &aside));
}

void sonar_in_c(void* /*user*/, tp_step* step) {
  tp_value dash{}, range{};
  std::uint32_t* counters = nullptr;
  EXPECT_OK(tp_step_input(step, "dash", &dash));
  EXPECT_OK(tp_step_counters(step, &counters));
  if (dash.integer == 0 || counters[0] != 0) return;
  std::int64_t tick = 0;
  float drawn = 0;
  EXPECT_OK(tp_step_tick(step, &tick));
  EXPECT_OK(tp_step_random(step, 0, 1e6F, &drawn));
  EXPECT_GT(tick, 0);
  counters[0] = 1;
  counters[1] = static_cast<std::uint32_t>(tick) + static_cast<std::uint32_t>(drawn);
  tp_transform from{};
  auto hit = sized<tp_ray_hit>();
  EXPECT_OK(tp_step_socket(step, "", &from));
  EXPECT_OK(tp_step_world_get(step, "range", &range));
  const tp_vec3 to{from.position.x, from.position.y, range.real * tp_exact_cos(0)};
  EXPECT_OK(tp_step_ray(step, &from.position, &to, &hit));
  tp_member distance = member_of("distance", TP_REAL, 0);
  distance.value.real = hit.distance;
  EXPECT_OK(tp_step_raise(step, "ping", &distance, 1));
  EXPECT_EQ(tp_step_raise(step, "pong", nullptr, 0), TP_INVALID_ARGUMENT);
  EXPECT_EQ(hit.distance, 1000);
}

TEST(CPlay, AMovementFunctionInCPredictsJustWhatTheServerDoes) {
  const Child server = start_server({}, TIDEPOOL_DASH_SERVER);
  auto options = sized<tp_client_options>();
  EXPECT_OK(tp_schema_create(&options.schema));
  EXPECT_OK(tp_schema_field(options.schema, "Runner", "stamina", TP_TYPE_INT, 1));
  EXPECT_OK(tp_schema_pool(options.schema, "Dust", 1));
  EXPECT_OK(tp_schema_movement(options.schema, "move", dash_in_c, nullptr));
  EXPECT_OK(tp_schema_step(options.schema, "sonar", sonar_in_c, nullptr));
  CClient client(server.address(), options);
  int pings = 0;
  client.hear = [&](const tp_event& event, std::size_t /*index*/) {
    pings += event.kind == TP_EVENT_GAME_EVENT ? 1 : 0;
  };
  EXPECT_OK(tp_schema_field(options.schema, "$world", "weather", TP_TYPE_ENUM, 0));
  CClient stranger(server.address(), options);
  EXPECT_OK(tp_schema_destroy(options.schema));
  ASSERT_TRUE(stranger.until([&] { return stranger.status().state == TP_DISCONNECTED; }));
  EXPECT_THAT(stranger.log, Contains(::testing::AllOf(HasSubstr("schema_mismatch"), HasSubstr("weather"))));

  ASSERT_TRUE(client.until([&] { return client.status().pawn != 0; }));
  std::array move{member_of("x", TP_REAL, 1), member_of("dash", TP_INTEGER, 0)};
  const auto play = [&] { return tp_control(client.handle, "move", move.data(), move.size()) == TP_OK; };
  ASSERT_TRUE(client.until([&] { return play() && client.actor(client.status().pawn).transform.position.x > 2; }));
  move[1].value.integer = 1;
  tp_value stamina{};
  ASSERT_TRUE(client.until([&] {
    return play() && tp_predicted_field_get(client.handle, "stamina", &stamina) == TP_OK && stamina.integer < 3;
  }));
  EXPECT_EQ(client.field(client.status().pawn, "stamina").integer, 3) << "the server has yet to hear of it";
  auto prediction = sized<tp_prediction>();
  EXPECT_OK(tp_prediction_get(client.handle, 0, &prediction));
  EXPECT_STREQ(prediction.pool, "Dust");

  ASSERT_TRUE(client.until([&] { return play() && client.ids("Dust").size() == 3; }));
  auto pawn = sized<tp_predicted_pawn>();
  EXPECT_OK(tp_predicted_pawn_get(client.handle, &pawn));
  EXPECT_EQ(pawn.position.y, 6);
  EXPECT_EQ(pings, 1);
  for (const tp_id dust : client.ids("Dust")) EXPECT_NE(client.actor(dust).prediction, 0U);
}

TEST(CPlay, JoinsWithATokenOfItsOwnMakingAndReplaysWhatItRecorded) {
  const Folder folder;
  std::array<char, TP_SECRET_CAPACITY> key{}, token{};
  EXPECT_EQ(tp_key_generate(key.data(), 10), TP_LIMIT_REACHED);
  EXPECT_OK(tp_key_generate(key.data(), key.size()));
  const Child server = start_server({"--key-file", folder.write("key", key.data())});
  ASSERT_TRUE(server.says("listening on"));
  auto claims = sized<tp_claims>();
  claims.player = "id-7";
  claims.name = "Ann";
  EXPECT_OK(tp_token_issue(key.data(), &claims, token.data(), token.size()));
  EXPECT_OK(tp_token_check(token.data()));

  const std::string file = folder.path() / "c.tprec";
  const auto journal = [](CClient& client, Words& lines) {
    client.hear = [&](const tp_event& event, std::size_t /*index*/) {
      lines.push_back(std::to_string(event.kind) + event.name + std::to_string(event.actor) +
                      std::to_string(event.now.integer));
    };
  };
  Words live_lines, replay_lines;
  auto options = sized<tp_client_options>();
  options.token = token.data();
  options.record = file.c_str();
  CClient live(server.address(), options);
  journal(live, live_lines);
  ASSERT_TRUE(live.until([&] { return live.status().pawn != 0; }));
  const std::int64_t first = live.status().tick;
  ASSERT_TRUE(live.until([&] { return live.status().tick > first + 20; }));
  server.signal(SIGTERM);
  ASSERT_TRUE(live.until([&] { return live.status().state == TP_DISCONNECTED; }));

  options.replay = std::exchange(options.record, nullptr);
  CClient replay("", options), seeker("", options);
  journal(replay, replay_lines);
  while (replay.status().state != TP_DISCONNECTED && tp_replay_step(replay.handle) == TP_OK) replay.poll();
  EXPECT_EQ(replay_lines, live_lines);
  EXPECT_THAT(replay.status().message, HasSubstr("SIGTERM"));

  auto status = sized<tp_replay_status>();
  EXPECT_OK(tp_replay_set_holds_at_end(seeker.handle, 1));
  EXPECT_OK(tp_replay_set_speed(seeker.handle, 2));
  EXPECT_OK(tp_replay_set_paused(seeker.handle, 1));
  EXPECT_OK(tp_replay_seek(seeker.handle, 1000));
  ASSERT_TRUE(
      seeker.until([&] { return tp_replay_get_status(seeker.handle, &status) == TP_OK && status.at_end != 0; }));
  EXPECT_EQ(status.position, status.length);
  EXPECT_EQ(status.speed, 2);
  auto player = sized<tp_player>();
  EXPECT_OK(tp_player_get(seeker.handle, seeker.status().player, &player));
  EXPECT_STREQ(player.name, "Ann");
}

}  // namespace
}  // namespace tidepool::testing
