#include <gtest/gtest.h>

#include "tests/unit/config/loading.hpp"

namespace tidepool::test {
namespace {

/// A game whose table has a Bullet with a lifespan and a Mine without. `text` starts on line 3.
Result<GameConfig> load_with_table(const std::string& text) {
  return load_toml("[[tables]]\nfile = 't.csv'\n" + text,
                   "Name,ActorClass,PoolSize,Lifespan\nBullet,/B,20,3\nMine,/M,4,\nNewRow,None,0,0\n");
}

TEST(Pools, ASectionWithASizeDeclaresOne) {
  const auto game = load_toml(R"([pools.Spark]
kind = "effect"
effect_system = "particle"
asset = "ParticleSystem'/Game/P.P'"
size = 4
max = 9
lifespan = 0.4
overflow_linger = 5
when_full = "recycle"
visibility = "team"
priority = "low"
[pools.Spark.sockets]
tip = { position = [0.2, 0, 0], rotation = [1, 0.5, 0.25], scale = [2, 2, 2] }
base = {}
)");
  ASSERT_TRUE(game) << error_of(game);
  const PoolOptions expected{
      .kind = PoolKind::effect,
      .effect_system = EffectSystem::particle,
      .asset = "/Game/P.P",
      .size = 4,
      .max = 9,
      .lifespan = 0.4,
      .overflow_linger = 5,
      .when_full = WhenFull::recycle,
      .visibility = Visibility::team,
      .priority = Priority::low,
      .sockets = {{"tip", {{0.2F, 0, 0}, Quat::from_euler(1, 0.5F, 0.25F), {2, 2, 2}}}, {"base"}}};
  EXPECT_TRUE(game->manifest.pools.at(0) == expected);
  EXPECT_EQ(game->manifest.pools.at(0).origin, "game.toml:1");
}

TEST(Pools, ComeInFileOrderAfterThoseOfTables) {
  EXPECT_EQ(pools_of(load_toml("[pools.Z.fields]\n[pools.A]\nsize = 1\n[pools.Z]\nsize = 2\n[[tables]]\nfile = 't.csv'",
                               "Name,ActorClass,PoolSize\nM,/M,3")),
            (Lines{"M actor /M 3 0", "Z actor  2 0", "A actor  1 0"}));
}

TEST(Pools, ASectionWithoutASizeExtendsARow) {
  const auto game = load_with_table("[pools.Mine]\nlifespan = 9\nmax = 6\npriority = 'high'\nfields.armed = 'bool'");
  ASSERT_EQ(pools_of(game), (Lines{"Bullet actor /B 20 3", "Mine actor /M 4 9"}));
  const PoolDesc& mine = game->manifest.pools[1];
  EXPECT_EQ(mine.max, 6U);
  EXPECT_EQ(mine.priority, Priority::high);
  EXPECT_EQ(mine.fields, std::vector{FieldDesc::of("armed", FieldType::boolean)});
  EXPECT_EQ(mine.origin, "t.csv:3");
}

TEST(Pools, WhatARowGaveCannotBeSetAgain) {
  for (const std::string key : {"lifespan", "asset", "kind"}) {
    EXPECT_EQ(error_of(load_with_table("[pools.Bullet]\n" + key + " = 1")),
              "game.toml:4:1: " + key + R"( of pool "Bullet" is already given at t.csv:2: keep it in one place)");
  }
}

TEST(Pools, ExtendingAMissingRowSuggestsANameOrASize) {
  EXPECT_EQ(
      error_of(load_with_table("[pools.Bulet]")),
      R"(game.toml:3:8: no table has a pool "Bulet" to extend (did you mean "Bullet"?): add size to declare it here)");
  EXPECT_EQ(
      error_of(load_with_table("[pools.NewRow]")),
      R"(game.toml:3:8: no table has a pool "NewRow" to extend (the asset at t.csv:4 is None): add size to declare it here)");
}

TEST(Pools, ANameDeclaredTwiceNamesBothPlaces) {
  EXPECT_EQ(error_of(load_with_table("[pools.Mine]\nsize = 1")),
            R"(game.toml:3:8: pool "Mine" is already declared at t.csv:3: leave out size to extend that row)");
  EXPECT_EQ(error_of(load("g.toml", {{"g.toml", "tables = [{ file = 'a.csv' }, { file = 'b.json' }]"},
                                     {"a.csv", "Name,ActorClass,PoolSize\nA,/A,1"},
                                     {"b.json", R"([{"Name": "A", "ActorClass": "/B", "PoolSize": 2}])"}})),
            R"(b.json:1: pool "A" is already declared at a.csv:2)");
}

TEST(Pools, ASectionThatComesTwiceNamesBothPlaces) {
  EXPECT_EQ(error_of(load_toml("[pools.A]\nsize = 1\n[pools.B]\nsize = 1\n  [pools.A] # again\nsize = 2")),
            "game.toml:5:3: [pools.A] is already declared at game.toml:1");
}

TEST(Pools, BadSettingsAreRefusedWhereTheyStand) {
  EXPECT_EQ(error_of(load_with_table("[pools.Mine]\nwhen_full = 'recyle'")),
            R"(game.toml:4:13: when_full is "recyle" (did you mean "recycle"?), expected refuse or recycle)");
  EXPECT_EQ(error_of(load_with_table("[pools.Mine]\nmax = 3")),
            "game.toml:4:7: max is 3, expected a whole number from 4 to 10000000");
  EXPECT_EQ(error_of(load_with_table("[pools.Mine]\nlifespan = 1e8")),
            "game.toml:4:12: lifespan is 100000000, expected a number from -10000000 to 10000000");
  EXPECT_EQ(error_of(load_toml("[pools.A]\nkind = 'ai'\nsize = 0")),
            "game.toml:3:8: size is 0, expected a whole number from 1 to 1000000");
  EXPECT_EQ(error_of(load_toml("[pools.A]\nsize = 1\neffect_system = 'niagara'")),
            R"(game.toml:3:1: effect_system needs kind = "effect")");
}

TEST(ColumnNames, ATeamsOwnHeadersTakeThePlaceOfOurs) {
  const auto game = load_toml(
      "[[tables]]\nfile = 't.csv'\ncolumns = { RowName = 'Key', NiagaraSystem = 'FX', PoolSize = 'Count', Lifespan = "
      "'TTL' }",
      "ActorClass;key;fx;PoolSize;count;TTL\n/A;Spark;/Game/S;1;7;0,5");
  EXPECT_EQ(pools_of(game), Lines{"Spark effect /Game/S 7 0.5"});
  EXPECT_EQ(warnings_of(game), Lines{R"(t.csv:1: ignored columns: "ActorClass", "PoolSize")"});
}

TEST(ColumnNames, MustNameOneOfOursAndOneOfTheirs) {
  EXPECT_EQ(error_of(load_with_table("columns = { MaxSize = 'Most' }")),
            R"(t.csv:1: the header has no column "Most": the game file names it for MaxSize)");
  EXPECT_EQ(error_of(load_with_table("columns = { MaxSize = 'N', PoolSize = 'n' }")),
            R"(game.toml:3:39: PoolSize is "n", expected another header than the one for MaxSize)");
  EXPECT_EQ(error_of(load_with_table("columns = { ActorClass = 'A', NiagaraSystem = 'B' }")),
            "game.toml:3:31: NiagaraSystem and ActorClass are both mapped, expected one of them");
  EXPECT_TRUE(error_of(load_with_table("columns = { Count = 'PoolSize' }"))
                  .starts_with(R"(game.toml:3:13: unknown column "Count", expected RowName, ActorClass, )"));
}

}  // namespace
}  // namespace tidepool::test
