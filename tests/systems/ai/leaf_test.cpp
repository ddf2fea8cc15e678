// The stock leaves that move and fight.
#include <fstream>
#include <sstream>

#include "tests/systems/ai/ai_game.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::testing {
namespace {

class StockLeaves : public AiGame {
 protected:
  static constexpr PoolId kPawn{"Pawn"}, kTower{"Tower"}, kBolt{"Bolt"};

  StockLeaves() {
    const auto with_health = [&](const char* name, const PoolOptions& options) {
      rules.declared.field<int>(rules.declared.pool(name, options), "health", {.max = 100, .initial = 100});
    };
    with_health("Bot", {.kind = PoolKind::ai, .size = 4, .shape = {.radius = 0.5F}, .layer = "bots"});
    with_health("Pawn", {.size = 4, .shape = {.radius = 0.5F}, .layer = "things"});
    with_health("Tower", {.size = 4, .shape = {.radius = 0.5F}, .layer = "things"});
    rules.declared.pool("Bolt", {.size = 4, .lifespan = 3});
  }

  std::string try_tree(const std::string& tree) {
    GameConfig game =
        *load_ai_game("[world]\nbounds = { min = [-50, -50, -5], max = [50, 50, 5] }\n[trees.T]\n" + tree);
    game.ai.pool_trees = {{"Bot", "T"}};
    game.combat = combat;
    return try_start(game);
  }
  Actor run(const std::string& tree, Vec3 position = {}) {
    if (const std::string error = try_tree(tree); !error.empty()) detail::fail(error);
    return activate(kBot, position);
  }
  Actor pawn_at(Vec3 position) {
    const Actor pawn = activate(kPawn, position);
    world().add_player("player")->possess(pawn);
    return pawn;
  }
  ActorId target_of(const Actor& bot) { return ai().blackboard(bot.id()).get(kTarget).value_or(ActorId()); }
  int health_of(const Actor& actor) { return world().combat().health(actor.id()).value_or(-1); }
  static float apart(const Actor& actor, Vec3 point) { return length(actor.position() - point); }

  CombatConfig combat{.projectiles = {{.pool = "Bolt", .damage = 7}}, .damage = DamageRule{}};
};

TEST_F(StockLeaves, PatrolWalksItsPointsAtItsSpeedAndPausesAtEach) {
  const Actor bot = run("patrol = { points = [[3, 0, 0], [3, 6, 0]], speed = 3, pause = 1 }", {0, 0, 2});
  step(1 + kSecond);
  EXPECT_LT(apart(bot, {3, 0, 2}), 0.01);
  step(kSecond);
  EXPECT_LT(apart(bot, {3, 0, 2}), 0.01);
  step(kSecond);
  EXPECT_LT(apart(bot, {3, 3, 2}), 0.01);
  EXPECT_NEAR(yaw_of(bot.rotation()), kPi / 2, 1e-3);
  step(4 * kSecond);
  EXPECT_LT(apart(bot, {3, 0, 2}), 0.01);
}

TEST_F(StockLeaves, PatrolFromHomeStopsAtTheBoundsAndCanEnd) {
  const Actor bot =
      run("sequence = [{ patrol = { points = [[9, 0, 0], [0, 1, 0]], relative = true, loop = false } }, 'deactivate']",
          {48, 0, 0});
  step(1 + kSecond);
  EXPECT_LT(apart(bot, {50, 0, 0}), 0.01);
  step(kSecond);
  EXPECT_TRUE(bot.active());
  step(kSecond / 2);
  EXPECT_FALSE(bot.active());
  EXPECT_EQ(world().stats().rejected_writes, 0U);
}

TEST_F(StockLeaves, WanderStaysNearHomeAndTheSameSeedGivesTheSameWalk) {
  const auto walk = [&] {
    const Actor bot = run("wander = { radius = 4, speed = 8 }", {20, 20, 0});
    float farthest = 0;
    for (int i = 0; i < 20 * kSecond; ++i) {
      step();
      farthest = std::max(farthest, apart(bot, {20, 20, 0}));
    }
    EXPECT_NEAR(farthest, 3.7, 0.31);
    return bot.position();
  };
  EXPECT_EQ(walk(), walk());
}

TEST_F(StockLeaves, AWalkerThatIsPushedOffItsLineStillArrives) {
  const Actor bot = run("move_to = { point = [10, 0, 0], speed = 5 }");
  step(10);
  bot.set_position({0, 0.5F, 0});
  step(10);
  bot.set_velocity({-3, 3, 0});
  step(3 * kSecond);
  EXPECT_LT(apart(bot, {10, 0, 0}), 0.011);
  EXPECT_EQ(bot.velocity(), Vec3{});
}

TEST_F(StockLeaves, ATreeThatDoesNotWalkLeavesTheVelocityToTheRules) {
  const Actor bot = run("wait = 9");
  bot.set_velocity({1, 0, 0});
  step(1 + kSecond);
  EXPECT_LT(apart(bot, {1, 0, 0}), 0.01);
}

TEST_F(StockLeaves, TheSpeedFactorScalesAWalk) {
  const Actor bot = run("move_to = { point = [40, 0, 0], speed = 4 }");
  step(5);
  world().combat().set_speed_factor(bot.id(), 0.5F);
  step();
  EXPECT_NEAR(bot.velocity().x, 2, 0.01);
  world().combat().set_speed_factor(bot.id(), 0);
  step();
  EXPECT_EQ(bot.velocity(), Vec3{});
}

TEST_F(StockLeaves, ABranchThatIsTriedAndFailsDoesNotSteer) {
  rules.own.add("feint", [](Agent& agent) {
    (void)agent.move_to({0, -9, 0});
    return Status::failure;
  });
  const Actor bot = run("selector = ['feint', { wait = 9 }]");
  step(5);
  EXPECT_EQ(bot.position(), Vec3{});
}

TEST_F(StockLeaves, FindTargetTakesTheNearestPawnAndKeepsItUntilItIsLost) {
  const Actor bot = run("find_target = { radius = 10, lose = 15 }");
  activate(kPawn, {1, 0, 0});
  const Actor far = pawn_at({9, 0, 0}), near = pawn_at({0, 8, 0});
  step();
  EXPECT_EQ(target_of(bot), near.id());
  near.set_position({0, 14, 0});
  step(kSecond);
  EXPECT_EQ(target_of(bot), near.id());
  near.set_position({0, 16, 0});
  step();
  EXPECT_EQ(target_of(bot), far.id());
  far.deactivate();
  step();
  EXPECT_EQ(ai().blackboard(bot.id()).size(), 0U);
}

TEST_F(StockLeaves, FindTargetLooksInItsPoolsOrLayersAndSparesFriendsAndTheDead) {
  for (const bool by_layer : {false, true}) {
    const Actor bot =
        run(by_layer ? "find_target = { layers = ['things', 'bots'] }" : "find_target = { pools = 'Tower' }");
    bot.set_team(1);
    activate(kTower, {1, 0, 0}).set_team(1);
    world().combat().damage(activate(kTower, {2, 0, 0}).id(), 100);
    const Actor pawn = activate(kPawn, {3, 0, 0}), tower = activate(kTower, {4, 0, 0});
    step();
    EXPECT_EQ(target_of(bot), by_layer ? pawn.id() : tower.id());
  }
}

TEST_F(StockLeaves, ATargetThatIsRecycledIsNotItsSlotsNextActor) {
  const Actor bot = run("sequence = ['has_target', 'chase']");
  const Actor first = activate(kTower, {20, 0, 0});
  ai().blackboard(bot.id()).set(kTarget, first.id());
  step(2);
  EXPECT_EQ(ai().doing(bot.id()), "chase");
  first.deactivate();
  for (int i = 0; i < 4; ++i) activate(kTower, {20, 0, 0});
  step();
  EXPECT_EQ(ai().doing(bot.id()), "");
  EXPECT_EQ(bot.velocity(), Vec3{});
}

TEST_F(StockLeaves, ChaseCatchesASlowerTargetWithFewTurns) {
  const Actor bot = run("sequence = [{ find_target = { radius = 40 } }, { chase = { speed = 6 } }, { wait = 99 }]");
  const Actor pawn = pawn_at({20, 0, 0});
  pawn.set_velocity({0, 3, 0});
  int turns = 0, ticks = 0;
  for (; ticks < 10 * kSecond && ai().doing(bot.id()) != "wait"; ++ticks) {
    const Vec3 before = bot.velocity();
    step();
    turns += bot.velocity() != before ? 1 : 0;
  }
  EXPECT_LE(apart(bot, pawn.position()), 1.5);
  EXPECT_LT(ticks, 5 * kSecond);
  EXPECT_LT(turns, ticks / 8);
}

TEST_F(StockLeaves, AttackStrikesAtEachIntervalWithinItsRange) {
  const Actor bot = run("sequence = ['find_target', { attack = { damage = 5, interval = 0.5 } }]");
  const Actor pawn = pawn_at({0, 3, 0});
  step(kSecond);
  EXPECT_EQ(health_of(pawn), 100);
  pawn.set_position({0, 2, 0});
  step(kSecond);
  EXPECT_EQ(health_of(pawn), 90);
  step();
  EXPECT_EQ(health_of(pawn), 85);
  EXPECT_NEAR(yaw_of(bot.rotation()), kPi / 2, 1e-3);
}

TEST_F(StockLeaves, AnInterruptedAttackIsNoFaster) {
  rules.own.add("blink", [](Agent& agent) { return agent.world().tick() % 2 == 1; });
  run("sequence = ['find_target', 'blink', 'attack']");
  const Actor pawn = pawn_at({1, 0, 0});
  step(2 * kSecond);
  EXPECT_EQ(health_of(pawn), 80);
}

TEST_F(StockLeaves, AttackFiresAProjectileAtItsTarget) {
  run("sequence = ['find_target', { attack = { projectile = 'Bolt', interval = 9 } }]");
  const Actor pawn = pawn_at({-6, 6, 0});
  step();
  EXPECT_EQ(world().pool_stats(kBolt)->active, 1U);
  step(kSecond);
  EXPECT_EQ(health_of(pawn), 93);
}

TEST_F(StockLeaves, OneThatLacksTheSocketOfItsTreeShootsAllTheSame) {
  rules.declared.pool("Archer", {.kind = PoolKind::ai, .size = 1, .sockets = {{"bow"}}});
  run("sequence = ['find_target', { attack = { projectile = 'Bolt', socket = 'bow', interval = 9 } }]");
  const Actor pawn = pawn_at({-6, 6, 0});
  step(kSecond);
  EXPECT_EQ(health_of(pawn), 93);
}

TEST_F(StockLeaves, TheDeadLieStill) {
  combat.death = DeathRule{.delay = 5};
  const Actor bot = run("patrol = {}");
  step(5);
  world().combat().damage(bot.id(), 100);
  step();
  EXPECT_TRUE(bot.active());
  EXPECT_EQ(bot.velocity(), Vec3{});
  EXPECT_EQ(ai().doing(bot.id()), "");
}

TEST_F(StockLeaves, ThoseThatCouldNeverWorkAreRefused) {
  using ::testing::HasSubstr;
  EXPECT_THAT(try_tree("find_target = { layers = 'thing' }"),
              HasSubstr(R"(unknown layer "thing" (did you mean "things"?))"));
  EXPECT_THAT(try_tree("find_target = { pools = 'Bolt' }"), HasSubstr("expected it to have a shape"));
  EXPECT_THAT(try_tree("attack = { projectile = 'Tower' }"), HasSubstr("projectile is a pool of other actors"));
  EXPECT_THAT(try_tree("attack = { projectile = 'Bolt', socket = 'gun' }"), HasSubstr(R"(unknown socket "gun")"));
  EXPECT_THAT(try_tree("attack = { spread = 0.1 }"), HasSubstr("are of a shot"));
  combat = {};
  EXPECT_THAT(try_tree("hurt = {}"), HasSubstr("nothing has health"));
  EXPECT_THAT(try_tree("attack = {}"), HasSubstr("nothing has health"));
}

TEST_F(StockLeaves, TheManualsGruntPatrolsThenChasesAndAttacksAndFleesWhenHurt) {
  const std::string manual =
      (std::ostringstream() << std::ifstream(TIDEPOOL_FIXTURES "/../../docs/ai.md").rdbuf()).str();
  const std::size_t first = manual.find("```toml") + 7;
  start(manual.substr(first, manual.find("```", first) - first));
  const Actor pawn = pawn_at({0, 0, 0});
  step(5 * kSecond);
  const Actor grunt = *world().actors(PoolId("Grunt")).begin();
  std::string story = ai().doing(grunt.id());
  const auto watch = [&](int seconds) {
    for (int i = 0; i < seconds * kSecond; ++i) {
      step();
      if (const std::string now = ai().doing(grunt.id()); !story.ends_with(now)) story += " " + now;
    }
  };
  pawn.set_position(grunt.position() + Vec3{0, -8, 0});
  watch(4);
  EXPECT_EQ(health_of(pawn), 55);
  world().combat().damage(grunt.id(), 80);
  watch(4);
  EXPECT_EQ(story, "patrol chase attack flee patrol");
  EXPECT_GT(apart(grunt, pawn.position()), 19);
}

}  // namespace
}  // namespace tidepool::testing
