// A game that is loaded again while it runs, with a client connected.
#include <gmock/gmock.h>

#include "server/config/table_writer.hpp"
#include "tests/playtest/journal.hpp"
#include "tests/support/rig.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/spawners.hpp"

namespace tidepool::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Reloading : public ::testing::Test {
 protected:
  static constexpr PoolId kCrate{"Crate"}, kGuard{"Guard"}, kBarrel{"Barrel"};

  Reloading() { rig.step(10); }

  Result<GameConfig> load() {
    return load_game("game.toml", [this](const std::string& path) { return path == "t.csv" ? table : toml; });
  }
  Result<Reloaded> reload() {
    auto game = load();
    return game ? rig.server.reload(std::move(*game)) : game.error();
  }
  static void edit(std::string& text, const std::string& was, const std::string& now) {
    text.replace(text.find(was), was.size(), now);
  }
  World& world() { return rig.world(); }
  Actor first_guard() { return *world().actors(kGuard).begin(); }

  std::string table = "---,ActorClass,PoolSize,MaxSize\nCrate,/Game/Crate,2,4\nBarrel,/Game/Barrel,2,4\n";
  std::string toml = R"(
    tables = [{ file = "t.csv" }]
    world = { view_radius = 0 }
    server = { max_players = 8 }
    levels.Plain.boxes = [{ min = [-9, -9, -1], max = [9, 9, 0] }]
    pools.Crate.fields.load = { type = "int", max = 9 }
    pools.Guard = { kind = "ai", size = 4, tree = "Idle" }
    trees.Idle.wait = { seconds = 100 }
    trees.Nap.wait = { seconds = 200 }
    spawners.Watch = { pool = "Guard", max_alive = 2, batch = 9, interval = 0.1 }
  )";
  Rig rig{{}, *load()};
  Seat& seat = rig.join();
  Actor crate = *world().activate(kCrate);
};

TEST_F(Reloading, TheSameGameInAnotherOrderChangesNothing) {
  table = "---,ActorClass,PoolSize,MaxSize\nBarrel,/Game/Barrel,2,4\nCrate,/Game/Crate,2,4\n";
  toml = "# A remark moves every line.\n" + toml;
  const Reloaded changes = *reload();
  EXPECT_TRUE(changes.resized_pools.empty() && changes.rebuilt_pools.empty() && changes.added_pools.empty() &&
              changes.spawners.empty() && !changes.trees);
  rig.step(3);
  EXPECT_EQ(seat.count(EventKind::manifest), 0U);
}

TEST_F(Reloading, ANewSizeKeepsTheActorsAndANewAssetClearsThem) {
  const Actor barrel = *world().activate(kBarrel);
  rig.step();
  edit(table, "Crate,2,4", "Crate,30,40");
  edit(table, "/Game/Barrel", "/Game/Keg");
  table += "Rock,/Game/Rock,1,1\n";
  const Reloaded changes = *reload();
  EXPECT_THAT(changes.resized_pools, ElementsAre("Crate"));
  EXPECT_THAT(changes.rebuilt_pools, ElementsAre("Barrel"));
  EXPECT_THAT(changes.added_pools, ElementsAre("Rock"));
  EXPECT_EQ(world().pool_stats(kCrate)->sleeping, 29U);
  for (int more = 0; more < 39; ++more) ASSERT_TRUE(world().activate(kCrate));
  EXPECT_FALSE(world().activate(kCrate));
  const ActorId rock = world().activate(PoolId("Rock"))->id(), keg = world().activate(kBarrel)->id();
  rig.step(5);
  EXPECT_EQ(seat.story(crate.id()), "spawn");
  EXPECT_EQ(seat.story(barrel.id()), "spawn remove:cleared");
  EXPECT_EQ(seat->actors(kCrate).size(), 40U);
  EXPECT_EQ(seat->find(keg)->asset(), "/Game/Keg");
  EXPECT_TRUE(seat->find(rock));
}

TEST_F(Reloading, AMaxBelowWhatIsActiveClearsThePool) {
  ASSERT_TRUE(world().activate(kCrate));
  edit(table, "Crate,2,4", "Crate,1,2");
  EXPECT_THAT(reload()->resized_pools, ElementsAre("Crate"));
  edit(table, "Crate,1,2", "Crate,1,1");
  EXPECT_THAT(reload()->rebuilt_pools, ElementsAre("Crate"));
  EXPECT_EQ(world().pool_stats(kCrate)->active, 0U);
}

TEST_F(Reloading, AChangedSpawnerKeepsItsActorsAndTheOthersGoOn) {
  const Actor guard = first_guard();
  edit(toml, "max_alive = 2", "max_alive = 3");
  toml += "spawners.Cargo = { pool = \"Barrel\", total = 1 }\n";
  EXPECT_THAT(reload()->spawners, ::testing::UnorderedElementsAre("Watch", "Cargo"));
  rig.step(10);
  EXPECT_EQ(seat->actors(kGuard).size(), 3U);
  EXPECT_EQ(world().spawners().spawner_of(guard.id()), "Watch");

  edit(toml, "spawners.Watch", "#");
  EXPECT_THAT(reload()->spawners, ElementsAre("Watch"));
  EXPECT_EQ(world().spawners().spawner_of(guard.id()), "");
  guard.deactivate();
  rig.step(60);
  EXPECT_EQ(seat->actors(kGuard).size(), 2U);
  EXPECT_EQ(seat->actors(kBarrel).size(), 1U) << "it would have spawned its total again";
}

TEST_F(Reloading, ASpawnerThatChangesItsPoolCanStillDespawnWhatItMade) {
  edit(toml, "{ pool = \"Guard\"", "{ pool = \"Barrel\"");
  ASSERT_TRUE(reload());
  ASSERT_TRUE(world().spawners().despawn("Watch"));
  EXPECT_EQ(world().pool_stats(kGuard)->active, 0U);
}

TEST_F(Reloading, LivingAiTakeTheNewTrees) {
  const Actor usual = first_guard(), own = *world().activate(kGuard), ending = *world().activate(kGuard);
  ASSERT_TRUE(world().ai().set_tree(own.id(), "Nap"));
  rig.step(2);
  ending.deactivate();
  edit(toml, "tree = \"Idle\"", "tree = \"Walk\"");
  toml += "trees.Walk.patrol = { points = [[5, 0, 0], [-5, 0, 0]] }\n";
  const auto changes = reload();
  ASSERT_TRUE(changes) << changes.error().message;
  EXPECT_TRUE(changes->trees);
  rig.step(5);
  EXPECT_EQ(world().ai().doing(usual.id()), "patrol");
  EXPECT_EQ(world().ai().tree(own.id()), "Nap");

  edit(toml, "trees.Nap", "#");
  ASSERT_TRUE(reload());
  rig.step(2);
  EXPECT_EQ(world().ai().tree(own.id()), "Walk");
  EXPECT_THAT(seat.story(usual.id()), ::testing::Not(HasSubstr("remove")));
}

TEST_F(Reloading, WhatCannotBeDoneLiveIsRefusedAndNothingOfItIsDone) {
  struct Case {
    std::string& text;
    std::string was, now, reason;
  };
  edit(table, "/Game/Crate", "/Game/Box");
  edit(toml, "max_alive = 2", "max_alive = 4");
  rig.step();
  const Text before = state_of(seat.client);
  for (const auto& [text, was, now, reason] : std::vector<Case>{
           {table, "Barrel,2", "Barrel,ten", "t.csv:3"},
           {table, "Barrel,/", "Keg,/", "pool \"Barrel\" cannot be removed or renamed"},
           {toml, "max = 9 }", "max = 99 }", "the fields of pool \"Crate\" cannot change"},
           {toml, "view_radius = 0", "view_radius = 5", "view_radius cannot change"},
           {toml, "max_players = 8", "max_players = 9", "the server's settings cannot change"},
           {toml, "max = [9, 9, 0]", "max = [9, 8, 0]", "level \"Plain\" cannot change"},
           {toml, "tree = \"Idle\"", "tree = \"Idol\"", "Idol"},
           {toml, "pool = \"Guard\"", "pool = \"Gard\"", "Gard"},
           {toml, "world = {", "stock.pawns.pool = \"Crate\"\nworld = {", "stock rules cannot change"},
           {toml, "world = {", "player.fields.gold = \"int\"\nworld = {", "of players cannot change"},
       }) {
    const std::string sound = text;
    edit(text, was, now);
    const auto outcome = reload();
    ASSERT_FALSE(outcome) << now;
    EXPECT_THAT(outcome.error().message, HasSubstr(reason));
    text = sound;
    rig.step(5);
    EXPECT_EQ(state_of(seat.client), before) << now;
  }
  EXPECT_THAT(reload()->rebuilt_pools, ElementsAre("Crate"));
}

TEST_F(Reloading, ATableThatIsCutAnywhereInItsLastRowChangesNothing) {
  const std::string top = "---,ActorClass,PoolSize,MaxSize,Lifespan\r\nCrate,/Game/Crate,2,4,\r\n";
  for (const std::string last : {"Barrel,/Game/Barrel,20,400,12.5", R"(Barrel,"/Game/Barrel","20","400","12.5")"}) {
    table = top + last + "\r\n";
    ASSERT_TRUE(reload());
    for (std::size_t length = 0; length < last.size(); ++length) {
      table = top + last.substr(0, length);
      EXPECT_FALSE(reload()) << table;
    }
    EXPECT_EQ(world().manifest().find_pool("Barrel")->lifespan, 12.5);
  }
  table = top + "Barrel,/Game/Barrel,20,400";
  const auto cut = reload();
  ASSERT_FALSE(cut);
  EXPECT_THAT(cut.error().message, HasSubstr("t.csv:3: the file may be cut short"));
  table += "\r\n";
  EXPECT_THAT(reload()->resized_pools, ElementsAre("Barrel"));
}

TEST_F(Reloading, ATableThatIsSavedWithNoLastLineEndCanBeEditedUntilItLosesACell) {
  table += "Rock,/Game/Rock,1,5";
  EXPECT_THAT(reload()->added_pools, ElementsAre("Rock"));
  edit(table, "Rock,1,5", "Rock,2,6");
  EXPECT_THAT(reload()->resized_pools, ElementsAre("Rock"));
  table.pop_back();
  EXPECT_FALSE(reload());
}

TEST_F(Reloading, KeepsAPoolThatTheRulesAdded) {
  ASSERT_TRUE(world().rebuild_pools(std::vector{PoolDesc{{.size = 1}, "Own"}}));
  table += "Rock,/Game/Rock,1,1\n";
  EXPECT_THAT(reload()->added_pools, ElementsAre("Rock"));
  const ActorId own = world().activate(PoolId("Own"))->id();
  rig.step(5);
  EXPECT_EQ(seat->find(own)->pool_name(), "Own");
}

TEST_F(Reloading, SizesOverruleEveryKindOfPool) {
  GameConfig game = *load();
  game.pool_sizes = {{"Guard", 7}, {"Crate", 9}, {"Barrel", 1, 3}};
  EXPECT_EQ(rig.server.reload(game)->resized_pools.size(), 3U);
  const auto shape = [&](const char* name) {
    return std::pair(world().manifest().find_pool(name)->size, world().manifest().find_pool(name)->max_slots());
  };
  EXPECT_THAT((std::vector{shape("Guard"), shape("Crate"), shape("Barrel")}),
              ElementsAre(std::pair(7, 64), std::pair(9, 9), std::pair(1, 3)));
  game.pool_sizes.push_back({"Crat", 1, {}, "sizes.csv:4"});
  EXPECT_EQ(rig.server.reload(game).error().message,
            R"(sizes.csv:4: the game has no pool "Crat" (did you mean "Crate"?))");
}

TEST(WrittenTable, ReadsBackWholeAndHasNoFormula) {
  const std::vector<PoolDesc> pools{
      {{.asset = "/Game/A,B", .size = 3, .max = 9, .lifespan = 1.5}, "=cmd|' /C calc'!A0"},
      {{.kind = PoolKind::ai, .size = 1000, .max = 2000}, "'+1, \"two\";불꽃"},
      {{.kind = PoolKind::effect, .effect_system = EffectSystem::niagara, .max = 1, .lifespan = 0.125}, "'tis"},
      {{.kind = PoolKind::effect, .max = 1}, "@home"}};
  const std::string text = detail::write_pool_table(pools);
  for (const char* start : {"\"=", "\"+", "\"@"}) EXPECT_EQ(text.find(std::string("\n") + start), std::string::npos);
  const auto game = load_game("t.csv", [&](const std::string& /*path*/) { return std::string(text); });
  ASSERT_TRUE(game) << game.error().message;
  EXPECT_THAT(game->warnings, IsEmpty());
  ASSERT_EQ(game->manifest.pools.size(), pools.size());
  for (std::size_t i = 0; i < pools.size(); ++i) {
    EXPECT_EQ(game->manifest.pools[i].name, pools[i].name);
    EXPECT_TRUE(static_cast<const PoolOptions&>(game->manifest.pools[i]) == pools[i]) << i;
  }
  const auto wrong = load_game(
      "t.csv", [](const std::string& /*path*/) { return std::string("Name,Kind,Asset,PoolSize\nA,monster,,1\n"); });
  EXPECT_THAT(wrong.error().message, HasSubstr("Kind is \"monster\", expected actor, ai, effect, niagara or particle"));
}

}  // namespace
}  // namespace tidepool::testing
