// The stock navigator, spawners in levels, and what is refused at load.
#include "gameplay/navigation/build.hpp"
#include "tests/levels/navigation/maze.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

class Navmesh : public Maze {
 protected:
  inline static const Bounds kBlock{{4, -4, 0}, {12, 4, 3}};
  std::string refusal(const LevelConfig& level) { return try_play({level}, "wait = 1"); }
  bool has_way(Vec3 from, Vec3 to) {
    Navigator& navigator = *world().levels().navigator();
    const auto start = navigator.locate(from, 0.3F), goal = navigator.locate(to, 0.3F);
    std::array<Vec3, 64> corners;
    return start && goal && navigator.find_path(*start, *goal, corners).end == PathEnd::goal;
  }
};

TEST_F(Navmesh, HasNoFloorInsideABoxButKeepsThatUnderABridge) {
  play({level_of({kBlock, {{-12, -4, 2.5F}, {-4, 4, 3}}})}, "wait = 1");
  Navigator& navigator = *world().levels().navigator();
  EXPECT_FALSE(navigator.locate({8, 0, 0}, 1));
  const auto under = navigator.locate({-8, 0, 0}, 1), top = navigator.locate({8, 0, 3}, 1);
  ASSERT_TRUE(under && top);
  std::array<Vec3, 4> corners;
  EXPECT_EQ(navigator.find_path(*under, *top, corners).end, PathEnd::no_way);
  Random random(1);
  float farthest = 0;
  for (int i = 0; i < 500; ++i) {
    const Vec3 point = navigator.random_point(*under, 18, random).position;
    ASSERT_LT(point.z, 0.2);
    ASSERT_FALSE(crosses(kBlock, point, point + Vec3{0, 0, 1}));
    farthest = std::max(farthest, length(point - under->position));
  }
  EXPECT_NEAR(farthest, 17.5, 0.51);
}

TEST_F(Navmesh, ACloneFindsTheSameWaysAndHasGatesOfItsOwn) {
  for (const bool gated : {false, true}) {
    LevelConfig level = level_of({{{0, -20, 0}, {0.3F, -1, 3}}, {{0, 1, 0}, {0.3F, 20, 3}}});
    if (gated) level.gates.push_back({.centre = {0, 0, 1}, .size = {1, 3, 3}});
    GameConfig game{.levels = {level}};
    ASSERT_TRUE(detail::build_navigator(game.levels[0], game));
    const auto way_of = [](Navigator& navigator) {
      std::vector<Vec3> corners(8);
      corners.resize(
          navigator.find_path(*navigator.locate({-9, 9, 0}, 1), *navigator.locate({9, 9, 0}, 1), corners).corners);
      return corners;
    };
    const auto one = game.levels[0].navigator->clone(), other = game.levels[0].navigator->clone();
    const std::vector<Vec3> way = way_of(*game.levels[0].navigator);
    game.levels.clear();
    EXPECT_GT(way.size(), 1);
    EXPECT_EQ(way_of(*one), way);
    one->set_gate(0, false);
    EXPECT_EQ(way_of(*one).empty(), gated);
    EXPECT_EQ(way_of(*other), way);
  }
}

TEST_F(Navmesh, APathOfMoreCornersThanARouteHoldsIsWalkedInParts) {
  std::vector<Bounds> walls;
  for (float x = -15; x < 15; x += 6) {
    walls.push_back({{x, -20, 0}, {x + 0.3F, 3, 3}});
    walls.push_back({{x + 3, -3, 0}, {x + 3.3F, 20, 3}});
  }
  play({level_of(walls)}, "move_to = { point = [18, 0, 0], speed = 5 }");
  const Actor bot = stand(kBot, -18, 0);
  EXPECT_EQ(trespasses(walls, 25 * kSecond), 0);
  EXPECT_NEAR(bot.position().x, 18, 0.02);
}

TEST_F(Navmesh, JoinsSixBaysThatOpenOnOneEdgeOfATile) {
  std::vector<Bounds> walls{{{-2, -20, 0}, {-1.8F, -7.2F, 3}}};
  for (int i = 0; i <= 6; ++i) {
    const float y = -20 + 2.1F * static_cast<float>(i);
    walls.push_back({{-6.6F, y, 0}, {-2, y + 0.2F, 3}});
  }
  play({level_of(walls)}, "wait = 1");
  for (int i = 0; i < 6; ++i) {
    const Vec3 outside{-15, -14, 0}, bay{-4, -18.85F + 2.1F * static_cast<float>(i), 0};
    EXPECT_TRUE(has_way(outside, bay) && has_way(bay, outside)) << i;
  }
}

TEST_F(Navmesh, GoesUpStairsAndThroughDoorsButNotUpAStepThatIsTooHigh) {
  std::vector<Bounds> boxes{{{-8, -20, 1.9F}, {-7, 20, 4}}, {{-20, -20, 0}, {-15, 20, 0.45F}}};
  for (int i = 0; i < 10; ++i) {
    const float along = 0.3F * static_cast<float>(i);
    boxes.push_back({{along, -20, along}, {20, 20, along + 0.3F}});
  }
  play({level_of(boxes)}, "wait = 1");
  EXPECT_TRUE(has_way({-4, 0, 0}, {10, 0, 3}));
  EXPECT_TRUE(has_way({-4, 0, 0}, {-10, 0, 0}));
  EXPECT_FALSE(has_way({-10, 0, 0}, {-18, 0, 0.45F}));
}

TEST_F(Navmesh, IsRefusedWithTheCause) {
  LevelConfig level{.name = "Bad", .origin = "game.toml:3"};
  add_box(level.mesh, {}, {0.3F, 9, 2});
  EXPECT_THAT(refusal(level), HasSubstr("game.toml:3: level \"Bad\": nothing in it can be walked on"));
  level.navigation.enabled = false;
  EXPECT_EQ(refusal(level), "");
  level = level_of({});
  level.navigation.max_slope = 45;
  EXPECT_THAT(refusal(level), HasSubstr("navigation.max_slope is 45, expected a number from 0 to 1.5 radians"));
  level.navigation = {};
  add_box(level.mesh, {}, {1900, 1900, 1});
  EXPECT_THAT(refusal(level), HasSubstr("tiles, expected at most 16384: raise navigation.cell_size"));
}

TEST_F(Navmesh, ItsSettingsComeFromTheGameFile) {
  const std::string level = "[levels.A]\nboxes = [{ min = [-9, -9, -1], max = [9, 9, 0] }]\nnavigation = ";
  const auto game = load_ai_game(level + "{ agent_radius = 0.75, search_budget = 99, enabled = false }");
  ASSERT_TRUE(game) << game.error().message;
  const NavigationConfig& navigation = game->levels.at(0).navigation;
  EXPECT_EQ(navigation.agent_radius, 0.75F);
  EXPECT_EQ(navigation.search_budget, 99U);
  EXPECT_FALSE(navigation.enabled);
  EXPECT_THAT(load_ai_game(level + "{ agent_radios = 1 }").error().message,
              HasSubstr(R"(did you mean "agent_radius")"));
}

TEST_F(Navmesh, ASpawnerOrAPatrolPointOffItIsRefused) {
  const std::vector levels{level_of({}, "Plain"), level_of({kBlock}, "Keep")};
  const std::string spawner = "wait = 1\n[spawners.S]\npool = 'Bot'\n";
  EXPECT_THAT(try_play(levels, spawner + "at = [8, 0, 0]"),
              ::testing::AllOf(HasSubstr("game.toml:9:"),
                               HasSubstr("spawner \"S\": in level \"Keep\", at [8, 0, 0] is off the navmesh")));
  EXPECT_THAT(try_play(levels, spawner + "area = { min = [5, -3, 0], max = [9, 3, 0] }"),
              HasSubstr("area is off the navmesh"));
  EXPECT_THAT(try_play(levels, spawner + "levels = ['Kep']"), HasSubstr("did you mean \"Keep\"?"));
  EXPECT_EQ(try_play(levels, spawner + "at = [8, 0, 0]\nlevels = ['Plain']"), "");
  EXPECT_EQ(try_play(levels, spawner + "at = [8, 0, 0]\non_navmesh = false"), "");
  EXPECT_THAT(try_play(levels, "patrol = { points = [[30, 0, 0]] }"), HasSubstr("[30, 0, 0] is off the navmesh"));
}

TEST_F(Navmesh, SpawnersStandActorsOnTheFloorAndNotInOrOnWalls) {
  const Bounds low_block{{4, -4, 0}, {12, 4, 0.6F}};
  for (const std::string where : {"at = [2, 0, 1]\nradius = 12", "area = { min = [0, -6, 0], max = [14, 6, 0] }"}) {
    play({level_of({low_block})}, "wait = 1\n[spawners.S]\npool = 'Bot'\nbatch = 100\ntotal = 100\n" + where);
    step();
    ASSERT_EQ(places().size(), 100U);
    for (const Vec3 place : places()) {
      EXPECT_NEAR(place.z, kWaist, 1e-3);
      EXPECT_FALSE(crosses(low_block, place, place - Vec3{0, 0, 1}));
    }
  }
}

TEST_F(Navmesh, SpawnersStartAgainWithEachMatchInTheirOwnLevels) {
  play({level_of({}, "Plain"), level_of(kU, "Keep")},
       "move_to = { point = [9, 0, 0] }\n[spawners.All]\npool = 'Bot'\ntotal = 1\nwaves = 2\n"
       "[spawners.Guards]\npool = 'Quarry'\ntotal = 1\nlevels = ['Keep']");
  int cleared = 0;
  const auto heard = spawners().on_wave_cleared([&](const WaveEvent& /*wave*/) { ++cleared; });
  ASSERT_TRUE(spawners().start("Guards"));
  step(kSecond);
  EXPECT_EQ(spawners().state("Guards")->alive, 0U);
  ASSERT_TRUE(spawners().set_scale("All", 3));
  ASSERT_TRUE(spawners().stop("All"));
  ASSERT_TRUE(world().levels().change("Keep"));
  step(2);
  EXPECT_EQ(trespasses(kU, 20 * kSecond), 0);
  EXPECT_EQ(cleared, 0);
  EXPECT_EQ(spawners().state("All")->wave, 1U);
  EXPECT_EQ(spawners().state("Guards")->alive, 1U);
  ASSERT_EQ(places().size(), 1U);
  EXPECT_NEAR(places()[0].x, 9, 0.02);
}

}  // namespace
}  // namespace tidepool::testing
