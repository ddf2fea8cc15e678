// AI that go by paths, and keep apart.
#include "tests/levels/navigation/maze.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::testing {
namespace {

using AiInLevels = Maze;

TEST_F(AiInLevels, AChaserReachesATargetBehindAUShapedWall) {
  play({level_of(kU)}, "sequence = ['chase', 'attack']");
  // Within reach from the start, but for the wall.
  const Actor quarry = stand(kQuarry, 5.7F, 0), bot = send(quarry, 4.4F, 0);
  EXPECT_EQ(trespasses(kU, 4 * kSecond), 0);
  EXPECT_EQ(world().combat().health(quarry.id()), 1000);
  EXPECT_EQ(trespasses(kU, 4 * kSecond), 0);
  EXPECT_GT(bot.position().x, 5.2);
  EXPECT_LT(world().combat().health(quarry.id()), 1000);
}

TEST_F(AiInLevels, NoneOfACrowdPassesThroughAWallAtAnySpeed) {
  std::vector<Bounds> walls = kU;
  Random random(7);
  for (int i = 0; i < 12; ++i) {
    const Vec3 corner{random.between(-18, 14), random.between(7, 14) * (i % 2 == 0 ? 1.0F : -1.3F), 0};
    walls.push_back({corner, corner + (i % 3 == 0 ? Vec3{0.05F, 4, 2} : Vec3{4, 0.05F, 2})});
  }
  for (const std::string speed : {"3", "12", "500"}) {
    play({level_of(walls)}, "wander = { radius = 25, speed = " + speed +
                                " }\n[spawners.S]\npool = 'Bot'\nradius = 18\nbatch = 60\ntotal = 60");
    step(2);
    EXPECT_EQ(trespasses(walls, 60 * kSecond), 0) << speed;
    const std::vector<Vec3> before = places();
    step(5 * kSecond);
    ASSERT_EQ(before.size(), 60U);
    for (std::size_t i = 0; i < 60; ++i) EXPECT_GT(length(places()[i] - before[i]), 0.05) << speed;
  }
}

TEST_F(AiInLevels, FollowTheGroundUpARampAndAStep) {
  LevelConfig level = level_of({{{6, -3, 0}, {14, 3, 2}}, {{10, -3, 2}, {14, 3, 2.3F}}});
  add_ramp(level.mesh, {3, 0, 1}, {6, 6, 2});
  play({level}, "move_to = { point = [12, 0, 2.3], speed = 4 }");
  const Actor bot = stand(kBot, 12, 8);
  for (int tick = 0; tick < 10 * kSecond; ++tick) {
    step();
    const auto [x, y, z] = bot.position();
    const float ground = x > 10 ? 2.3F : std::clamp(x / 3, 0.0F, 2.0F);
    ASSERT_NEAR(z - kWaist, std::abs(y) < 3 ? ground : 0, 0.01) << x << ", " << y;
  }
  EXPECT_LT(length(bot.position() - Vec3{12, 0, 2.3F + kWaist}), 0.02);
}

TEST_F(AiInLevels, WithNoWayALeafFailsAndTheNextBranchRunsUndisturbed) {
  play({level_of({{{4, -4, 0}, {12, 4, 3}}})}, "selector = ['chase', { move_to = { point = [-10, 0, 0] } }]");
  const Actor bot = send(activate(kQuarry, {8, 0, 3 + kWaist}), 0, 0);
  for (int tick = 0; tick < 4 * kSecond; ++tick) {
    step();
    ASSERT_EQ(ai().doing(bot.id()), "move_to");
  }
  EXPECT_NEAR(bot.position().x, -8, 0.1);
}

TEST_F(AiInLevels, APatrolLeavesOutAPointThatItCannotReach) {
  play({level_of({{{4, -4, 0}, {12, 4, 3}}})}, "patrol = { points = [[8, 0, 3], [0, 9, 0]] }");
  const Actor bot = stand(kBot, 0, 0);
  step(6 * kSecond);
  EXPECT_NEAR(bot.position().y, 9, 0.02);
}

TEST_F(AiInLevels, OneThatFleesGetsAwayAlongAWall) {
  const std::vector<Bounds> wall{{{5, -20, 0}, {6, 20, 3}}};
  play({level_of(wall)}, "flee = { distance = 12 }");
  const Actor threat = stand(kQuarry, 0, 0), bot = send(threat, 3, 0);
  EXPECT_EQ(trespasses(wall, 8 * kSecond), 0);
  EXPECT_GE(length(bot.position() - threat.position()), 12);
}

TEST_F(AiInLevels, ATargetIsFoundOnlyInSightAndKeptOutOfIt) {
  play({level_of(kU)}, "find_target = { pools = 'Quarry' }");
  const Actor quarry = stand(kQuarry, 7, 0), bot = stand(kBot, 2, 0);
  const auto target_with_quarry_at = [&](float x) {
    quarry.set_position({x, 0, kWaist});
    step(kSecond);
    return ai().blackboard(bot.id()).get(kTarget);
  };
  EXPECT_FALSE(target_with_quarry_at(7));
  EXPECT_EQ(target_with_quarry_at(4), quarry.id());
  EXPECT_EQ(target_with_quarry_at(7), quarry.id());
}

TEST_F(AiInLevels, ALoneWalkerChangesItsVelocityOnlyAtCorners) {
  play({level_of(kU)}, "move_to = { point = [9, 1, 0] }");
  const Actor bot = stand(kBot, 3, 1);
  int changes = 0;
  for (int tick = 0; tick < 20 * kSecond; ++tick) {
    const Vec3 before = bot.velocity();
    step();
    changes += bot.velocity() != before ? 1 : 0;
  }
  EXPECT_NEAR(bot.position().x, 9, 0.02);
  EXPECT_LE(changes, 10);
}

TEST_F(AiInLevels, ACrowdSurroundsItsTargetAndDoesNotStackWithOrWithoutALevel) {
  for (const auto& levels : {std::vector<LevelConfig>{}, std::vector{level_of(kU)}}) {
    play(levels, "chase = {}");
    const Actor quarry = stand(kQuarry, 12, 0);
    for (int i = 0; i < 40; ++i) send(quarry, 0, 0);
    step(25 * kSecond);
    const std::vector<Vec3> all = places();
    std::array<int, 4> quarters{};
    float closest = 100;
    for (const Vec3& one : all) {
      EXPECT_LT(length(one - quarry.position()), 6);
      ++quarters.at((one.x > 12 ? 1U : 0U) + (one.y > 0 ? 2U : 0U));
      for (const Vec3* other = all.data(); other != &one; ++other) closest = std::min(closest, length(one - *other));
    }
    EXPECT_GT(closest, 0.4) << levels.size();  // No centre is within the shape of another.
    EXPECT_THAT(quarters, ::testing::Each(::testing::Ge(3))) << levels.size();
  }
}

TEST_F(AiInLevels, TwoCrowdsPassEachOtherInANarrowDoor) {
  play({level_of({{{-1, -20, 0}, {1, -0.8F, 3}}, {{-1, 0.8F, 0}, {1, 20, 3}}})}, "chase = {}");
  const Actor east = stand(kQuarry, 14, 0), west = stand(kQuarry, -14, 0);
  for (float y = -5; y < 5; ++y) {
    send(east, -6, y);
    send(west, 6, y);
  }
  step(30 * kSecond);
  for (const Actor bot : world().actors(kBot)) {
    const Actor goal = ai().blackboard(bot.id()).get(kTarget) == east.id() ? east : west;
    EXPECT_LT(length(bot.position() - goal.position()), 6);
  }
}

/// A flat world at Z = 2 in which every path goes by way of Y = 10, and costs the same.
struct OwnNavigator : Navigator {
  std::optional<NavPoint> locate(Vec3 point, float /*reach*/) override { return NavPoint{{point.x, point.y, 2}}; }
  PathFound find_path(const NavPoint& from, const NavPoint& to, std::span<Vec3> corners) override {
    ++searches;
    corners[0] = {from.position.x, 10, 2};
    corners[1] = to.position;
    return {.end = PathEnd::goal, .corners = 2, .work = 992};
  }
  NavPoint walk(const NavPoint& /*from*/, Vec3 toward) override { return {{toward.x, toward.y, 2}}; }
  NavPoint random_point(const NavPoint& centre, float /*radius*/, Random& /*random*/) override { return centre; }
  int searches = 0;
};

struct OwnGeometry : LevelGeometry {
  std::optional<LevelHit> ray(Vec3 /*from*/, Vec3 /*to*/) const override {
    return foggy ? std::optional(LevelHit{}) : std::nullopt;
  }
  std::optional<LevelHit> sweep(Vec3 /*from*/, Vec3 /*to*/, float /*radius*/, float /*height*/) const override {
    return {};
  }
  std::optional<float> ground_height(Vec3 /*from*/, float /*depth*/) const override { return 2.1F; }
  bool foggy = true;
};

TEST_F(AiInLevels, AGamesOwnNavigatorAndGeometryAreTheOnlyOnesUsed) {
  LevelConfig level = level_of(kU);
  const auto geometry = std::make_shared<OwnGeometry>();
  level.geometry = geometry;
  level.navigator = std::make_shared<OwnNavigator>();
  play({level}, "sequence = [{ find_target = { pools = 'Quarry' } }, { chase = { speed = 5 } }]");
  activate(kQuarry, {7, 0, 3});
  const Actor bot = activate(kBot, {2, 0, 3});
  step(kSecond);
  EXPECT_EQ(ai().doing(bot.id()), "");
  geometry->foggy = false;
  EXPECT_GT(trespasses({{{-3, 5.8F, 0}, {5.2F, 6, 4}}}, 2 * kSecond), 0);
  EXPECT_GT(bot.position().y, 8);
  EXPECT_NEAR(bot.position().z, 2.1 + kWaist, 1e-3);
}

TEST_F(AiInLevels, SearchesKeepToTheBudgetAndNobodyStarves) {
  for (const std::uint32_t budget : {250U, 3000U}) {
    LevelConfig level = level_of({});
    const auto navigator = std::make_shared<OwnNavigator>();
    level.navigator = navigator;
    level.navigation.search_budget = budget;
    // Each wants a new path in every tick.
    rules.own = Leaves().add("dither", [](Agent& agent) {
      return agent.move_to({agent.home().x, agent.world().tick() % 2 == 0 ? 20.0F : 28.0F, 2}, {.speed = 0.1F});
    });
    play({level}, "dither = {}");
    for (float x = 0; x < 60; x += 2) activate(kBot, {x, 0, 3});
    // A search costs 1,000 with the finding of its goal.
    for (std::uint32_t tick = 1; tick * budget <= 33'000; ++tick) {
      step();
      ASSERT_EQ(navigator->searches, (tick * budget + 999) / 1000);
    }
    for (const Vec3 place : places()) EXPECT_GT(place.y, 0);
  }
}

class AiOnStairs : public Maze {
 protected:
  /// Sixteen steps of 0.2 by 0.3 m, 2 m wide, that rise along X from `foot`. The deck at their top is 6 m long, and
  /// wider by `overhang` on each side. Each Bot makes for `goal`, from `foot`.
  void build(Vec3 foot, float overhang, Vec3 goal) {
    std::vector<Bounds> solids{{foot + Vec3{4.8F, -overhang, 3}, foot + Vec3{10.8F, 2 + overhang, 3.2F}}};
    for (int stair = 0; stair < 16; ++stair) {
      const auto i = static_cast<float>(stair);
      solids.push_back({foot + Vec3{0.3F * i, 0, 0}, foot + Vec3{0.3F * (i + 1), 2, 0.2F * (i + 1)}});
    }
    foot_ = foot;
    goal_ = foot + goal;
    const std::string point = std::to_string(goal_.x) + ", " + std::to_string(goal_.y) + ", " + std::to_string(goal_.z);
    play({level_of(solids)}, "move_to = { point = [" + point + "], speed = 4 }");
  }
  bool arrives(Vec3 from, float speed_factor) {
    const Actor bot = activate(kBot, foot_ + from + Vec3{0, 0, kWaist});
    world().combat().set_speed_factor(bot.id(), speed_factor);
    step(static_cast<int>(7 * kSecond / speed_factor));
    const bool there = length(bot.position() - goal_ - Vec3{0, 0, kWaist}) < 0.02F;
    bot.deactivate();
    return there;
  }

 private:
  Vec3 foot_, goal_;
};

TEST_F(AiOnStairs, OneGetsFromUnderADeckOntoItWhereverTheyAre) {
  for (int fifths = 15; fifths <= 32; ++fifths) {
    const float s = static_cast<float>(fifths) / 5;
    build({s, s, 0}, 3, {8, 1, 3.2F});
    for (const float side : {-2.0F, 1.0F, 4.0F}) {
      EXPECT_TRUE(arrives({8, side, 0}, 1)) << s << ' ' << side;
      EXPECT_TRUE(arrives({8, side, 0}, 0.05F)) << s << ' ' << side;
    }
  }
}

TEST_F(AiOnStairs, ADeckAlongTheEdgeOfATileIsNotJoinedToTheFloorUnderIt) {
  constexpr Vec3 kUnder{7, 1, 0}, kOnTop{7, 1, 3.2F};
  for (int fifths = 21; fifths <= 26; ++fifths) {
    const Vec3 foot{-4.4F, static_cast<float>(fifths) / 5, 0};
    build(foot, 0, kOnTop);
    EXPECT_TRUE(arrives(kUnder, 1)) << foot.y;
    build(foot, 0, kUnder + Vec3{0, 1, 0});
    EXPECT_TRUE(arrives(kOnTop, 1)) << foot.y;
  }
}

TEST_F(AiInLevels, SmallStepsAddUpAtEveryTickRateAndDistanceAloneOrBesideAnother) {
  for (const int tick_rate : {30, 128}) {
    for (const float x : {0.0F, 900.0F, 9000.0F}) {
      for (const bool in_level : {false, true}) {
        GameConfig game = *load_ai_game(
            "pools.Bot = { kind = 'ai', size = 4, tree = 'T', shape = { radius = 0.4, height = 1.8 } }\n"
            "trees.T.patrol = { points = [[10, 0, 0]], relative = true, speed = 0.05 }");
        game.manifest.tick_rate = tick_rate;
        game.manifest.bounds = {{x - 50, -50, -10}, {x + 50, 50, 10}};
        if (in_level) add_box(game.levels.emplace_back(LevelConfig{.name = "Far"}).mesh, {x, 0, -0.5F}, {40, 40, 1});
        ASSERT_EQ(try_start(game), "");
        for (const float y : {-10.0F, 0.0F, 0.7F}) stand(kBot, x, y);
        step(60 * tick_rate + 1);
        for (const Vec3 place : places()) EXPECT_NEAR(place.x - x, 3, 0.03) << tick_rate << ' ' << x << ' ' << in_level;
      }
    }
  }
}

TEST_F(AiInLevels, OneThatTheRulesKnockBackIsStoppedByAWallAndSlidesAlongIt) {
  for (const float speed : {1.0F, 10.0F, 100.0F}) {
    play({level_of(kU)}, "wait = 100");
    const Actor bot = stand(kBot, 3, 0);
    step();
    bot.set_velocity({speed, 1, 0});
    EXPECT_EQ(trespasses(kU, 3 * kSecond), 0) << speed;
    EXPECT_NEAR(bot.position().x, 4.6, 0.01) << speed;
    EXPECT_NEAR(bot.position().y, 3, 0.01) << speed;
    EXPECT_NEAR(bot.position().z, kWaist, 0.01) << speed;
  }
}

}  // namespace
}  // namespace tidepool::testing
