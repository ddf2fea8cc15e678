// The admin interface of the real server, as an operator uses it.
#include <csignal>

#include "tests/playtest/operator.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ContainsRegex;
using JsonValue = nlohmann::json;

const std::string kDepot = R"(
  game.name = "De\"pot\\"
  game.tags = ["Wet"]
  [pools.Crate]
  asset = "/Game/Crate"
  size = 2
  max = 8
  fields.load = { type = "int", max = 9 }
  fields.label = "string"
  fields.blob = "bytes"
  fields.mood = { type = "enum", values = ["calm", "cross"] }
  fields.status = "tags"
  fields.finder = "player"
)";

class AdminOfADepot : public ::testing::Test {
 protected:
  Folder files;
  std::string game = files.write("game.toml", kDepot);
  std::string sizes = files.write("sizes.csv", "Name,Kind,Asset,PoolSize\nCrate,actor,,2\n");
  Operator op{{game, "--pool-sizes", sizes}};
};

TEST_F(AdminOfADepot, SpawnsListsAndInspects) {
  const JsonValue fields{{"load", 7},       {"label", "<b>é"},   {"blob", "00ff"},
                         {"mood", "cross"}, {"status", {"Wet"}}, {"finder", nullptr}};
  const Answer spawned = op.post(
      "spawn", JsonValue{{"pool", "Crate"}, {"position", {1, 2.5, 3}}, {"count", 3}, {"fields", fields}}.dump());
  ASSERT_EQ(spawned.status, 200) << spawned.body;
  const std::string id = spawned.json()["actors"].at(1);
  const JsonValue actor = op.api("actors/" + id);
  EXPECT_EQ(actor["fields"], fields);
  EXPECT_EQ(actor["position"], JsonValue({1, 2.5, 3}));
  const JsonValue page = op.api("actors?pool=Crate&offset=1&limit=1");
  EXPECT_EQ(page["total"], 3);
  ASSERT_EQ(page["actors"].size(), 1U);
  EXPECT_EQ(page["actors"][0]["id"], id);

  const Answer full = op.post("spawn", R"({"pool": "Crate", "count": 6})");
  EXPECT_EQ(full.status, 409);
  EXPECT_EQ(full.json()["actors"].size(), 5U);
  const std::string metrics = op.get("/metrics").body;
  for (const char* line : {"pool_active{pool=\"Crate\"} 8\n", "pool_high_water{pool=\"Crate\"} 8\n",
                           "pool_overflows_total{pool=\"Crate\"} 6\n", "pool_refusals_total{pool=\"Crate\"} 1\n",
                           R"(info{game="De\"pot\\")", R"(tick_phase_seconds_bucket{phase="send",le="+Inf"} )"})
    EXPECT_THAT(metrics, HasSubstr(std::string("\ntidepool_") + line));
}

TEST_F(AdminOfADepot, RefusesABadCallByNameAndDoesNoneOfIt) {
  const std::vector<std::tuple<std::string, std::string, int, std::string>> calls{
      {"spawn", R"({"pool": "Crat"})", 404, "Crat"},
      {"spawn", R"({"pool": "Crate", "cuont": 2})", 400, "did you mean \"count\""},
      {"spawn", R"({"pool": "Crate", "count": 1001})", 400, "from 1 to 1000"},
      {"spawn", R"({"pool": "Crate", "position": [1e9, 0, 0]})", 400, "expected a point from"},
      {"spawn", R"({"pool": "Crate", "position": [1e300, 0, 0]})", 400, "\"position\" is"},
      {"spawn", R"({"pool": "Crate", "fields": {"load": 10}})", 400, "from 0 to 9"},
      {"spawn", R"({"pool": "Crate", "fields": {"mood": "glad"}})", 400, "calm"},
      {"spawn", R"({"pool": "Crate", "fields": {"blob": "0g"}})", 400, "\"blob\" is"},
      {"spawn", R"({"pool": "Crate", "fields": {"lode": 1}})", 400, "has no field \"lode\""},
      {"spawn", "{}", 400, "needs \"pool\""},
      {"spawn", "\xff pool=Crate", 400, "expected a JSON object"},
      {"spawn", std::string(20'000, '['), 400, "nests too deeply"},
      {"kick", R"({"player": 5})", 400, "\"player\" is"},
      {"kick", R"({"player": "18446744073709551615"})", 404, "is not here"},
      {"drain", R"({"timeout": -1})", 400, "\"timeout\" is"},
      {"pools", "", 405, "takes GET"},
  };
  for (const auto& [name, body, status, reason] : calls) {
    const Answer answer = op.post(name, body);
    EXPECT_EQ(answer.status, status) << body;
    EXPECT_THAT(answer.json()["error"].get<std::string>(), HasSubstr(reason));
  }
  for (const auto& [path, status] : std::map<std::string, int>{{"actors?limit=5001", 400},
                                                               {"actors?pol=Crate", 400},
                                                               {"actors?pool=Crat", 404},
                                                               {"actors/x", 400},
                                                               {"actors/18446744073709551615", 404},
                                                               {"nothing", 404}})
    EXPECT_EQ(op.get("/api/v1/" + path).status, status) << path;
  EXPECT_EQ(op.api("actors")["total"], 0);
}

TEST_F(AdminOfADepot, ItsAdviceLoadsBackWhileTheActorsLiveOn) {
  ASSERT_EQ(op.post("spawn", R"({"pool": "Crate", "count": 9})").status, 409);
  Child advice = op.ctl({"advice"});
  ASSERT_EQ(advice.wait(), 0);
  files.write("sizes.csv", advice.output());
  Child check(TIDEPOOL_SERVER, {"--check", sizes});
  ASSERT_EQ(check.wait(), 0) << check.errors();
  EXPECT_EQ(JsonValue::parse(check.output())["pools"][0]["asset"], "/Game/Crate");

  EXPECT_EQ(op.post("reload").json()["resized_pools"], JsonValue({"Crate"}));
  const JsonValue pool = op.api("pools")["pools"][0];
  EXPECT_EQ(JsonValue({pool["size"], pool["max"], pool["active"]}), JsonValue({10, 16, 8}));
}

TEST_F(AdminOfADepot, ReloadsOnSighupAndRefusesABadFileWithClientsConnected) {
  const Child client = start_client(op.server, {"--json", "--duration", "60"});
  ASSERT_TRUE(op.has_clients(1));
  files.write("game.toml", kDepot + "[pools.Rock]\nsize = \"ten\"");
  op.server.signal(SIGHUP);
  EXPECT_TRUE(op.server.says("the reload was refused, and the game goes on as it was: " + game + ":"));
  Child refused = op.ctl({"reload"});
  EXPECT_EQ(refused.wait(), 1);
  EXPECT_THAT(refused.errors(), HasSubstr("status 422: " + game + ":"));

  files.write("game.toml", kDepot + "[pools.Rock]\nsize = 1\n[spawners.Quarry]\npool = \"Rock\"");
  op.server.signal(SIGHUP);
  EXPECT_TRUE(op.server.says("reloaded: added \"Rock\"; spawners \"Quarry\""));
  EXPECT_TRUE(eventually([&] { return client.output().find("\"Rock\"") != std::string::npos; }));
}

TEST_F(AdminOfADepot, AReloadGivesItsWarnings) {
  files.write("sizes.csv", "Name,Kind,Asset,PoolSize,MaxSzie\nCrate,actor,,2,5\n");
  EXPECT_EQ(op.post("reload").json()["warnings"],
            JsonValue({sizes + R"(:1: ignored columns: "MaxSzie" (did you mean "MaxSize"?))"}));
  Child reload = op.ctl({"reload"});
  EXPECT_EQ(reload.wait(), 0);
  EXPECT_THAT(reload.errors(), HasSubstr("tidepool-ctl: warning: " + sizes + ":1: ignored columns"));
}

TEST_F(AdminOfADepot, AReloadSaysWhenPoolSizesOverruleAnEdit) {
  EXPECT_EQ(op.post("reload").json()["warnings"], JsonValue::array());
  std::string edited = kDepot;
  files.write("game.toml", edited.replace(edited.find("size = 2"), 8, "size = 5"));
  const std::string overruled =
      sizes + R"(:2: the table of pool sizes keeps "Crate" at size 2 and max 8, and overrules size 5 and max 8 from )" +
      game;
  for (int again = 0; again < 2; ++again) EXPECT_THAT(op.post("reload").json()["warnings"].dump(), HasSubstr("size 5"));
  EXPECT_TRUE(op.server.says(overruled)) << op.server.errors();
  EXPECT_TRUE(op.server.says("reloaded: no change took effect"));

  files.write("sizes.csv", "Name,Kind,Asset,PoolSize\nCrate,actor,,5\n");
  EXPECT_EQ(op.post("reload").json()["warnings"], JsonValue::array());
}

TEST_F(AdminOfADepot, WhatWasPreparedForAnotherRunDoesNothing) {
  const Operator next({game});
  const Child ann = start_client(op.server, {"--name", "ann", "--duration", "60"});
  const Child bob = start_client(next.server, {"--name", "bob", "--duration", "60"});
  ASSERT_TRUE(op.has_clients(1) && next.has_clients(1));
  const std::string player = op.api("clients")["clients"][0]["player"];
  const std::string order = JsonValue{{"pool", "Crate"}, {"fields", {{"finder", player}}}}.dump();
  const std::string crate = op.post("spawn", order).json()["actors"][0];
  EXPECT_EQ(op.api("actors/" + crate)["fields"]["finder"], player);
  ASSERT_EQ(next.post("spawn", R"({"pool": "Crate"})").status, 200);

  Child kick = next.ctl({"kick", player});
  EXPECT_EQ(kick.wait(), 1);
  EXPECT_THAT(kick.errors(), HasSubstr("another run"));
  EXPECT_EQ(next.ctl({"actor", crate}).wait(), 1);
  EXPECT_EQ(next.post("spawn", order).status, 404);
  const std::string meant = JsonValue{{"run", op.api("status")["run"]}}.dump();
  for (const char* command : {"spawn", "kick", "reload", "drain"})
    EXPECT_THAT(next.post(command, meant).body, HasSubstr("the server has restarted")) << command;
  EXPECT_EQ(next.ctl({"drain", "--run", op.api("status")["run"]}).wait(), 1);
  EXPECT_EQ(next.api("status")["draining"], false);
  EXPECT_EQ(next.api("clients")["clients"].size(), 1U);
  EXPECT_EQ(op.post("reload", meant).status, 200);
}

TEST_F(AdminOfADepot, AKickTakesOneBotAndTheOthersPlayOn) {
  Child bots = start_client(op.server, {"--bots", "8", "--duration", "60"});
  ASSERT_TRUE(bots.says("bots 8"));
  const JsonValue one = op.api("clients")["clients"][3];
  ASSERT_EQ(op.post("kick", JsonValue{{"player", one["player"]}}.dump()).status, 200);
  EXPECT_TRUE(bots.says("lost \"" + one["name"].get<std::string>() + "\": kicked: an operator")) << bots.errors();
  EXPECT_EQ(bots.wait(Milliseconds(300)), Child::kRunning);
  EXPECT_EQ(op.api("clients")["clients"].size(), 7U);
  bots.signal(SIGTERM);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.errors(), HasSubstr("left on SIGTERM; lost 1 of 8 bots"));
}

TEST(AdminOfAFullServer, TheBotsThatGetInStayAndTheRefusalsAreReported) {
  const Folder files;
  const Operator op({files.write("game.toml", "server.max_players = 3")});
  Child bots = start_client(op.server, {"--bots", "8", "--duration", "60"});
  ASSERT_TRUE(bots.says("bots 3 of 8")) << bots.errors();
  EXPECT_THAT(bots.errors(), HasSubstr("server_full: the server is full: max_players is 3"));
  EXPECT_EQ(op.api("clients")["clients"].size(), 3U);
  EXPECT_EQ(op.api("status")["refused_joins"], 5);
  EXPECT_THAT(op.get("/metrics").body, HasSubstr("\ntidepool_refused_joins_total 5\n"));
  op.server.signal(SIGTERM);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_THAT(bots.errors(), ContainsRegex("shut down: .*; lost 5 of 8 bots"));
}

TEST_F(AdminOfADepot, KicksAPlayerWhoseNameStaysText) {
  const std::string name = "\"}\n\x1b[2J\xc2\x9b=1+1";
  Child client = start_client(op.server, {"--name", name, "--duration", "60"});
  ASSERT_TRUE(op.has_clients(1));
  Child list = op.ctl({"clients"});
  ASSERT_EQ(list.wait(), 0);
  const JsonValue row = JsonValue::parse(list.output())["clients"][0];
  EXPECT_EQ(row["name"], name);
  EXPECT_THAT(op.get("/metrics").body, ::testing::Not(HasSubstr("=1+1")));

  Child kick = op.ctl({"kick", row["player"], "--reason", "be nice"});
  EXPECT_EQ(kick.wait(), 0) << kick.errors();
  EXPECT_EQ(client.wait(), 1);
  EXPECT_THAT(client.errors(), HasSubstr("kicked: be nice"));
  for (const std::string& text : {list.output(), kick.output(), op.server.errors()}) {
    for (const char* control : {"\x1b", "\xc2\x9b"}) EXPECT_EQ(text.find(control), std::string::npos) << text;
  }
}

TEST_F(AdminOfADepot, DrainsUntilItsLastPlayerLeaves) {
  const Child stayer = start_client(op.server, {"--duration", "60"});
  ASSERT_TRUE(op.has_clients(1));
  EXPECT_EQ(op.ctl({"drain"}).wait(), 0);
  EXPECT_EQ(op.get("/readyz").body, "draining\n");
  EXPECT_EQ(op.ctl({"health", "--ready"}).wait(), 1);
  EXPECT_EQ(op.ctl({"health"}).wait(), 0);
  Child latecomer = start_client(op.server, {"--duration", "60"});
  EXPECT_EQ(latecomer.wait(), 1);
  EXPECT_THAT(latecomer.errors(), HasSubstr("is draining"));
  EXPECT_EQ(op.ctl({"drain", "--cancel"}).wait(), 0);
  EXPECT_EQ(op.get("/readyz").status, 200);

  ASSERT_EQ(op.post("drain").status, 200);
  stayer.signal(SIGTERM);
  EXPECT_EQ(op.server.wait(), 0);
  EXPECT_THAT(op.server.errors(), HasSubstr("stopping: the server has drained"));
}

TEST_F(AdminOfADepot, ADrainWithATimeoutTellsThoseWhoAreLeft) {
  Child stayer = start_client(op.server, {"--duration", "60"});
  ASSERT_TRUE(op.has_clients(1));
  EXPECT_EQ(op.ctl({"drain", "--timeout", "0.2"}).wait(), 0);
  EXPECT_EQ(stayer.wait(), 0);
  EXPECT_THAT(stayer.errors(), HasSubstr("its time is up"));
}

TEST_F(AdminOfADepot, CtlPassesEachValueAndTheServersRefusals) {
  Child spawn = op.ctl({"spawn", "Crate", "--at", "-1,2,0", "--team", "2", "--fields", R"({"load": 3})"});
  ASSERT_EQ(spawn.wait(), 0) << spawn.errors();
  Child actor = op.ctl({"actor", JsonValue::parse(spawn.output())["actors"][0]});
  ASSERT_EQ(actor.wait(), 0);
  const JsonValue found = JsonValue::parse(actor.output());
  EXPECT_EQ(JsonValue({found["position"][0], found["team"], found["fields"]["load"]}), JsonValue({-1, 2, 3}));
  for (const char* command : {"status", "pools", "actors"}) EXPECT_EQ(op.ctl({command}).wait(), 0) << command;
  Child odd = op.ctl({"actors", "--pool", "a&b=c d+#"});
  EXPECT_EQ(odd.wait(), 1);
  EXPECT_THAT(odd.errors(), HasSubstr("there is no pool \"a&b=c d+#\""));
  EXPECT_EQ(op.ctl({"spawn", "Crate", "--count", "many"}).wait(), 2);
  EXPECT_EQ(op.ctl({"status", "--admin", "7780"}).wait(), 2);
}

TEST(AdminOfTheArena, ShowsInitStatesRoundTripsAndTrafficByPool) {
  const Operator op;
  const Child bots = start_client(op.server, {"--bots", "2", "--duration", "60"});
  JsonValue client;
  ASSERT_TRUE(op.has_clients(2));
  ASSERT_TRUE(eventually([&] {
    client = op.api("clients")["clients"][0];
    return client["pawn"].is_string() && client["round_trip"].is_number();
  }));
  EXPECT_FALSE(op.api("actors/" + client["pawn"].get<std::string>())["init_states"].empty());
  EXPECT_GT(op.api("level")["triangles"].size(), 10U);
  EXPECT_THAT(op.post("reload").body, HasSubstr("the game is built into this program"));
  EXPECT_TRUE(
      eventually([&] { return op.get("/metrics").body.find("bytes_total{pool=\"Pawn\"} 0\n") == std::string::npos; }));
  EXPECT_THAT(op.get("/metrics").body, ContainsRegex("pool_sent_bytes_total.pool=\"Pawn\". [1-9]"));
}

}  // namespace
}  // namespace tidepool::testing
