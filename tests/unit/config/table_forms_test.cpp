#include <gtest/gtest.h>

#include "tests/unit/config/loading.hpp"

namespace tidepool::test {
namespace {

const Lines kBullet = {"Bullet actor /Game/B.B_C 20 2.5"};

TEST(SampleTables, EditorCsvGivesItsEffectsAndSkipsTheUnfilledRow) {
  const std::string path = sample("DT_NiagaraPool.csv");
  const auto game = load_game(path);
  ASSERT_EQ(pools_of(game), (Lines{"HitSpark effect /Game/Effects/NS_HitSpark.NS_HitSpark 32 0.4",
                                   "MuzzleFlash effect /Game/Effects/NS_MuzzleFlash.NS_MuzzleFlash 16 0.1",
                                   "Explosion effect /Game/Effects/NS_Explosion.NS_Explosion 8 2.5",
                                   "ShieldAura effect /Game/Effects/NS_ShieldAura.NS_ShieldAura 4 0"}));
  EXPECT_EQ(game->manifest.pools[1].effect_system, EffectSystem::niagara);
  EXPECT_EQ(game->manifest.pools[1].origin, path + ":3");
  EXPECT_EQ(game->warnings, Lines{path + R"(:6: skipped row "NewRow": its asset is None)"});
}

TEST(SampleTables, Utf16CsvKeepsItsKoreanRowName) {
  EXPECT_EQ(pools_of(load_game(sample("DT_AIPool.csv"))),
            (Lines{"Patrol ai /Game/AI/BP_Patrol.BP_Patrol_C 60 0", "보스 ai /Game/AI/BP_Boss.BP_Boss_C 2 0"}));
}

TEST(SampleTables, EditorJsonGivesItsParticleEffects) {
  const std::string path = sample("DT_ParticlePool.json");
  const auto game = load_game(path);
  ASSERT_EQ(pools_of(game), (Lines{"Dust effect /Game/Effects/P_Dust.P_Dust 12 1.5",
                                   "Smoke effect /Game/Effects/P_Smoke.P_Smoke 6 4"}));
  EXPECT_EQ(game->manifest.pools[1].effect_system, EffectSystem::particle);
  EXPECT_EQ(game->manifest.pools[1].origin, path + ":8");
}

TEST(SampleTables, SpreadsheetCsvGivesItsActorsAndOneWarning) {
  const std::string path = sample("actors_from_a_spreadsheet.csv");
  const auto game = load_game(path);
  EXPECT_EQ(pools_of(game), (Lines{"Bullet actor /Script/Arena.Bullet 20 3",
                                   "Grenade actor /Game/Weapons/BP_Grenade.BP_Grenade_C 8 2.5"}));
  EXPECT_EQ(warnings_of(game), Lines{path + R"(:3: ignored columns: "Notes")"});
}

TEST(SampleTables, MakeOneGameInTheOrderThatItsFileNamesThem) {
  Lines all;
  for (const char* name :
       {"DT_NiagaraPool.csv", "DT_AIPool.csv", "DT_ParticlePool.json", "actors_from_a_spreadsheet.csv"}) {
    const Lines pools = pools_of(load_game(sample(name)));
    all.insert(all.end(), pools.begin(), pools.end());
  }
  EXPECT_EQ(all.size(), 10U);
  EXPECT_EQ(pools_of(load_game(sample("game.toml"))), all);
}

void expect_bullet(const Lines& tables) {
  for (const std::string& table : tables) EXPECT_EQ(pools_of(load_table(table)), kBullet) << table;
}

TEST(TableForms, AnySeparatorReadsTheSame) {
  expect_bullet({"Name;ActorClass;PoolSize;Lifespan\nBullet;/Game/B.B_C;20,000000;2,5",
                 "Name;ActorClass;PoolSize;Lifespan\nBullet;/Game/B.B_C;20;2.5",
                 "Name\tActorClass\tPoolSize\tLifespan\nBullet\t/Game/B.B_C\t20.000000\t2,5",
                 "Name, ActorClass, PoolSize, Lifespan\nBullet, \"/Game/B.B_C\" , +2e1, \"2,5\"",
                 "sep=;\nName;ActorClass;PoolSize;Lifespan\nBullet;/Game/B.B_C;20;2,5",
                 "\"sep=|\"\nName|ActorClass|PoolSize|Lifespan\nBullet|/Game/B.B_C|20|2.5"});
}

TEST(TableForms, AnyLineEndReadsTheSame) {
  for (const char* end : {"\n", "\r\n", "\r", "\r\r\n"}) {
    expect_bullet({std::string("Name,ActorClass,PoolSize,Lifespan") + end + "Bullet,/Game/B.B_C,20,2.5" + end});
  }
}

TEST(TableForms, HeadersMayHaveAnyCaseAndSpacing) {
  for (const char* header : {",actorclass,POOLSIZE,lifespan", "---, Actor Class ,pool_size,Life-span",
                             "Whatever,Actor\u00a0Class,\"Pool\nSize\",Lifespan,,"}) {
    expect_bullet({std::string(header) + "\nBullet,/Game/B.B_C,20,2.5"});
  }
}

TEST(TableForms, TitlesAndBlankRowsAreSkipped) {
  for (const char* title :
       {"Pools, by size, of the arena\n\n", "[Draft] pools;;;\n;;;\n", "\"5 inch guns\nName;Ann\n"}) {
    expect_bullet({std::string(title) + "Name;ActorClass;PoolSize;Lifespan\n\n;;;\nBullet;/Game/B.B_C;20;2,5\n \n"});
  }
}

TEST(TableForms, ColumnsMayBeMovedOrStartFurtherRight) {
  expect_bullet({",,Name,ActorClass,PoolSize,Lifespan\n,,Bullet,/Game/B.B_C,20,2.5",
                 "Lifespan,PoolSize,ActorClass,Name\n2.5,20,/Game/B.B_C,Bullet",
                 "Notes,Lifespan,PoolSize,ActorClass,RowName\nfast,2.5,20,/Game/B.B_C,Bullet"});
}

TEST(TableForms, TheFirstColumnIsTheRowNameBesideADisplayName) {
  expect_bullet({"---,Name,ActorClass,PoolSize,Lifespan\nBullet,Small round,/Game/B.B_C,20,2.5",
                 "Id,Name,ActorClass,PoolSize,Lifespan\nBullet,Small round,/Game/B.B_C,20,2.5"});
}

TEST(TableForms, IgnoredColumnsMayHoldAnything) {
  const std::string start = "Name,ActorClass,PoolSize,Lifespan,Notes\nBullet,/Game/B.B_C,20,2.5";
  expect_bullet({start, start + ",\"a \"\"b\"\",\nc\"", start + ",café", start + ",5\" wide", start + "\n,,,,to do"});
}

TEST(TableForms, EverySpellingOfAnAssetGivesTheBarePath) {
  for (const char* asset : {"/Script/Engine.BlueprintGeneratedClass'/Game/B.B_C'", "Class'/Game/B.B_C'",
                            R"("BlueprintGeneratedClass'""/Game/B.B_C""'")", "/Game/B.B_C"}) {
    expect_bullet({std::string("Name,ActorClass,PoolSize,Lifespan\nBullet,") + asset + ",20,2.5"});
  }
}

TEST(TableForms, JsonIsToldByItsContentWhateverTheOrderOfItsKeys) {
  expect_bullet(
      {R"([{"ActorClass":"/Game/B.B_C","Extra":{"PoolSize":[1]},"Lifespan":2.500,"Name":"Bullet","PoolSize":20.0}])",
       "// Pools\n[{}, {\"Id\":\"Bullet\",\"actor class\":\"/Game/B.B_C\",\"pool_size\":\"20\",\"Lifespan\":2.5}]"});
}

TEST(TableForms, TheTablesOwnNumbersSettleItsDecimalMark) {
  EXPECT_EQ(pools_of(load_table("Name\tActorClass\tPoolSize\tLifespan\nA\t/A\t1\t2.500\nB\t/B\t1\t0.400")),
            (Lines{"A actor /A 1 2.5", "B actor /B 1 0.4"}));
  expect_bullet({"Name;ActorClass;PoolSize;Lifespan\nBullet;/Game/B.B_C;20;2,500",
                 "Name,ActorClass,PoolSize,Lifespan\nBullet,/Game/B.B_C,20.000,2.500"});
}

TEST(TableForms, SpacesAndApostrophesMayGroupThousands) {
  const std::string start = "Name;ActorClass;PoolSize;Lifespan\nA;/A;";
  for (const std::string numbers : {"20 000;1 200,5", "20\u00a0000;1\u202f200,5", "20'000;1\u2019200.5"})
    EXPECT_EQ(pools_of(load_table(start + numbers)), Lines{"A actor /A 20000 1200.5"}) << numbers;
  for (const std::string numbers : {"20 00;1", "2 0000;1", "1000 000;1", "1;0,5 000"})
    EXPECT_FALSE(load_table(start + numbers)) << numbers;
}

TEST(TableForms, MaxSizeAndOverflowLingerAreOptionalInEachRow) {
  const auto game = load_table("Name,AICharacterClass,PoolSize,MaxSize,OverflowLinger\nA,/A,2,5,1.5\nB,/B,2,,\n");
  ASSERT_TRUE(game) << error_of(game);
  EXPECT_EQ(game->manifest.pools[0].max, 5U);
  EXPECT_EQ(game->manifest.pools[0].overflow_linger, 1.5);
  EXPECT_FALSE(game->manifest.pools[1].max);
  EXPECT_EQ(game->manifest.pools[1].overflow_linger, 60);
}

TEST(TableWarnings, AllIgnoredColumnsShareOneWarningThatPointsOutNearMisses) {
  EXPECT_EQ(warnings_of(load_table("Name,ActorClass,PoolSize,Lifespn,,Notes\nA,/A,1,3,x,\n")),
            Lines{R"(t.csv:1: ignored columns: "Lifespn" (did you mean "Lifespan"?), column 5, "Notes")"});
}

TEST(TableWarnings, AnEffectWithoutALifespanIsPointedOut) {
  EXPECT_EQ(warnings_of(load_table("Name,NiagaraSystem,PoolSize,EffectLifespan\nA,/A,1,\n")),
            Lines{R"(t.csv:2: effect "A" has no lifespan, so it lasts for ever: write 0 if that is meant)"});
}

TEST(TableWarnings, AShortLastRowIsPointedOutUnlessTheTableLeavesOutEmptyCells) {
  const std::string header = "Name,ActorClass,PoolSize,MaxSize,Lifespan\n";
  for (const char* rows : {"A,/A,1,3,\nB,/B,1", "A,/A,1,3,\nB,/B,1\n", "A,/A,1\nB,/B,1"}) {
    EXPECT_EQ(warnings_of(load_table(header + rows)),
              Lines{R"(t.csv:3: the last row stops before "MaxSize", so the file may be cut short: )"
                    "if it is whole, give the row a cell for each header"});
  }
  for (const char* rows : {"A,/A,1\nB,/B,1\n", "A,/A,1,3\nB,/B,1\n", "B,/B,1\n", "A,/A,1,3,\nB,/B,1,,", "B,/B,1,3,2"})
    EXPECT_EQ(warnings_of(load_table(header + rows)), Lines{}) << rows;
}

TEST(TableWarnings, ATableWithoutRowsIsPointedOut) {
  EXPECT_EQ(warnings_of(load_table("Name,ActorClass,PoolSize\n")), Lines{"t.csv: the table has no rows"});
  EXPECT_EQ(warnings_of(load_table("[]")), Lines{"t.csv: the table has no rows"});
}

TEST(TableWarnings, AnUnfilledAiRowIsSkippedDespiteItsSizeOfZero) {
  EXPECT_EQ(warnings_of(load_table("---,AICharacterClass,PoolSize\nNewRow,None,0\n")),
            Lines{R"(t.csv:2: skipped row "NewRow": its asset is None)"});
}

}  // namespace
}  // namespace tidepool::test
