// Shapes, projectiles and stock rules as they are declared: what is refused, and what is reported.
#include "server/config/check_report.hpp"
#include "tests/systems/combat/fight.hpp"

namespace tidepool::testing {
namespace {

using CombatFile = Fight;

TEST_F(CombatFile, AMistakeIsRefusedWithItsLineAndCause) {
  struct Mistake {
    std::string text;  ///< The mistake is on its last line.
    std::string cause;
  };
  const std::string shot = "[pools.Bullet.projectile]\n", pool = "[pools.X]\nsize = 1\n";
  const std::string deadly = "[stock.damage]\n[stock.death]\n";
  const std::vector<Mistake> mistakes{
      {"[stock.shoting]", R"(did you mean "shooting"?)"},
      {"[stock]\ndeath = 1", "expected a table, true or false"},
      {"[stock.movement]\nsped = 3", R"(did you mean "speed"?)"},
      {"[stock.movement]\nspeed = -3", "speed is -3, expected a number from 0"},
      {"[stock.movement]\ninput = 'moves'", R"(did you mean "move"?)"},
      {"[stock.movement]\nx = 'fire'", "whose type is bool, expected the name of a float in [inputs.move]"},
      {"[stock.pawns]\npool = 'Pawns'", R"(did you mean "Pawn"?)"},
      {"[stock.pawns]\npool = 'Spark'", "neither effects nor projectiles"},
      {"[stock.pawns]\nteams = 256", "from 0 to 255"},
      {"[stock.pawns]\nspawn_points = [[1, 2, 3]]", "such as { position = [0, 0, 0] }"},
      {"[[stock.pawns.spawn_points]]\nposition = [0, 0, 21]", "outside the world's bounds"},
      {"[stock.pawns]\nteams = 2\nspawn_points = [{ position = [0, 0, 0], team = 1 }]", "no spawn point for team 2"},
      {"[stock.shooting]", "add [pools.Bullet.projectile]"},
      {shot + "[stock.pawns]\n[stock.shooting]\nammo = 'amo'", R"(did you mean "ammo"?)"},
      {shot + "[stock.pawns]\n[stock.shooting]\nsocket = 'guns'", R"(did you mean "gun"?)"},
      {shot + "[stock.shooting]\nammo = 'shells'", "a name that some pool has"},
      {"[stock.damage]\nhealth = 'helth'", R"(did you mean "health"?)"},
      {pool + "fields.health = 'float'\n[stock.damage]", "whose type is float"},
      {pool + "fields.health = 'int'\n[stock.damage]", "an initial value of at least 1"},
      {"[stock.death]", "needs the damage rule"},
      {"[stock.respawn]", "needs the pawns rule"},
      {"[stock.score]", "needs the death rule"},
      {deadly + "effect = 'Enemy'", R"(kind = "effect")"},
      {deadly + "[stock.score]\nfield = 'scores'", R"(did you mean "score"?)"},
      {deadly + "[stock.score.pools]\nEnemi = 3", R"(did you mean "Enemy"?)"},
      {shot + "hits = ['enemie']", "expected player or enemy"},
      {shot + "hits = []", "at least one layer"},
      {shot + "damage = 2.5", "a whole number"},
      {shot + "hit_effect = 'Sparks'", R"(did you mean "Spark"?)"},
      {"[pools.Spark.projectile]", R"(kind = "actor")"},
      {pool + "layer = 'wall'", "a layer but no shape"},
      {pool + "shape = 'sphere'", "{ radius = 0.5 }"},
      {pool + "shape = { radius = 0 }", "more than 0"},
      {pool + "shape = { radius = 1, height = 1.5 }", "at least twice the radius"},
  };
  for (const auto& [text, cause] : mistakes) {
    const auto game = load_text(kBase + text);
    ASSERT_FALSE(game) << text;
    const std::string place = "game.toml:" + std::to_string(std::ranges::count(kBase + text, '\n') + 1) + ":";
    EXPECT_THAT(game.error().message, ::testing::AllOf(::testing::StartsWith(place), ::testing::HasSubstr(cause)));
  }
}

TEST_F(CombatFile, LayersHaveALimit) {
  std::string text = "[game]\n";
  for (int i = 0; i <= LayerSet::kCapacity; ++i) {
    EXPECT_TRUE(load_text(text));
    text += "[pools.P" + std::to_string(i) + "]\nsize = 1\nshape.radius = 1\n";
  }
  EXPECT_THAT(load_text(text).error().message, ::testing::HasSubstr("too many layers"));
}

TEST_F(CombatFile, HealthThatNoProjectileCanReachIsWarnedOf) {
  const auto game = load_text(kBase +
                              "[pools.Bullet.projectile]\n[stock.damage]\n"
                              "[pools.Ghost]\nsize = 1\nfields.health = { type = 'int', initial = 5 }");
  EXPECT_THAT(game->warnings, ::testing::ElementsAre(::testing::HasSubstr(R"("Ghost" has health but no shape)")));
}

TEST_F(CombatFile, AProgramDeclaresTheSameAndIsHeldToTheSameChecks) {
  const PoolId crate = schema.pool("Crate", {.size = 2, .shape = {.radius = 1}, .layer = "prop"});
  const PoolId dart = schema.pool("Dart", {.size = 2});
  const Field<int> hull = schema.field<int>(crate, "hull", {.initial = 8});
  GameConfig game{.combat = {.projectiles = {{.pool = "Dart", .damage = 3, .hits = {"props"}}},
                             .damage = DamageRule{.health = "hull"}}};
  EXPECT_EQ(resolve(game, schema).error().message,
            R"([pools.Dart.projectile] hits has "props" (did you mean "prop"?), expected prop)");
  game.combat.projectiles[0].hits = {"prop"};
  start(game);
  const Actor target = spawn(crate, {5, 0, 0});
  spawn(dart, {});
  step(kSecond);
  EXPECT_EQ(target.get(hull), 5);
}

TEST_F(CombatFile, TheReportGivesWhatWasResolved) {
  std::string report = detail::check_report(*load_text(kBase + "[pools.Bullet.projectile]\nradius = 0.1\n" +
                                                       "[stock.pawns]\nspawn_points = [{ position = [1, 2, 3] }]"));
  std::erase_if(report, [](char letter) { return letter == ' ' || letter == '\n'; });
  for (const char* part :
       {R"("shape":{"radius":0.5,"height":2},"layer":"player")",
        R"("projectile":{"speed":30,"damage":10,"radius":0.1,)",
        R"("stock":{"pawns":{"pool":"Pawn","teams":0,"spawn_points":[{"position":[1,2,3],)", R"("movement":null)"}) {
    EXPECT_THAT(report, ::testing::HasSubstr(part));
  }
}

}  // namespace
}  // namespace tidepool::testing
