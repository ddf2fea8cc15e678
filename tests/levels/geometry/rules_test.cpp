// Queries, projectiles and the stock rules, in levels and across matches.
#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* kPointInEachLevel =
    "[stock.pawns]\nspawn_points = [{ position = [3, 0, 0], level = 'yard' }, { position = [-80, 0, 10], level = "
    "'roof' }]\n";

TEST_F(Yard, AWallStopsRaysAndSweepsUnlessTheFilterSaysNot) {
  start("");
  const Actor behind = spawn({8, 0, 1});
  const auto ray = world().queries().ray({0, 0, 1}, {10, 0, 1});
  ASSERT_TRUE(ray && !ray->actor);
  EXPECT_NEAR(ray->distance, 4.99, 1e-4);
  EXPECT_EQ(ray->normal, (Vec3{-1, 0, 0}));
  EXPECT_FALSE(world().queries().ray(ray->position, {0, 0, 1}));
  EXPECT_NEAR(world().queries().sweep({0, 0, 1}, {10, 0, 1}, 0.5F)->position.x, 4.49, 1e-4);
  EXPECT_EQ(world().queries().ray({0, 0, 1}, {10, 0, 1}, {.level = false})->actor->id(), behind.id());
}

TEST_F(Yard, ABlastDoesNotPassAWall) {
  start("[pools.Bullet.projectile]\nblast_radius = 3\n[stock.damage]");
  const Actor before = spawn({4, 1, 1}), behind = spawn({6, 0, 1});
  ASSERT_TRUE(world().combat().fire(spawn({0, 0, 1}).id(), kBullet));
  rig->step(10);
  EXPECT_EQ(before.get(kHealth), 90);
  EXPECT_EQ(behind.get(kHealth), 100);
}

TEST_F(Yard, AMuzzleThatPokesThroughAWallFiresFromThisSide) {
  start("[pools.Bullet.projectile]\n[stock.damage]");
  const Actor behind = spawn({7, 0, 1});
  const Actor bullet = *world().combat().fire(spawn({4.5F, 0, 1}).id(), kBullet, {.socket = "gun"});
  EXPECT_LT(bullet.position().x, 4.99F);
  rig->step(3);
  EXPECT_FALSE(bullet.active());
  EXPECT_EQ(behind.get(kHealth), 100);
}

TEST_F(Yard, PawnsAppearAtTheSpawnPointsOfThePresentLevel) {
  start(kPointInEachLevel);
  const Player player = add_player();
  EXPECT_LT(length(player.pawn()->position() - Vec3{3, 0, kHalfHeight}), 0.001F);
  ASSERT_TRUE(world().levels().change("roof"));
  rig->step(3);
  EXPECT_LT(length(player.pawn()->position() - Vec3{-80, 0, 10 + kHalfHeight}), 0.001F);
}

TEST_F(Yard, ScatteredPawnsAppearOnTheirOwnSideOfAWall) {
  start("[stock.pawns]\nspawn_points = [{ position = [4, 0, 0], radius = 3 }]");
  const Player player = add_player();
  for (int i = 0; i < 200; ++i) ASSERT_LT(world().combat().spawn_pawn(player.id())->position().x, 4.6F);
}

TEST_F(Yard, WithNoSpawnPointPawnsAppearOnTopOfTheLevel) {
  start("[stock.pawns]");
  const Player player = add_player();
  ASSERT_TRUE(world().levels().change("roof"));
  rig->step(3);
  for (int i = 0; i < 50; ++i) ASSERT_NEAR(world().combat().spawn_pawn(player.id())->position().z, 10.9, 0.001);
}

TEST_F(Yard, BadSpawnPointsAndMovementKeysAreRefused) {
  const auto why = [](const std::string& text) {
    const auto resolved = resolve(*load_with_mesh(text), Schema());
    return resolved ? "" : resolved.error().message;
  };
  const auto of_point = [&](const std::string& point) {
    return why(kGame + "[stock.pawns]\nspawn_points = [" + point + "]");
  };
  EXPECT_THAT(of_point("{ position = [0, 0, 0], level = 'yrad' }"), HasSubstr(R"(did you mean "yard")"));
  EXPECT_THAT(of_point("{ position = [4.9, 0, 0] }"), HasSubstr(R"(no room for a pawn in level "yard")"));
  EXPECT_THAT(of_point("{ position = [0, 0, 0], level = 'yard' }"), HasSubstr(R"(no spawn point in level "roof")"));
  EXPECT_THAT(why("[stock.movement]\nmax_slope = 45\n[inputs.move]\nx = 'float'\ny = 'float'"),
              HasSubstr("game.toml:2:13: [stock.movement] max_slope is 45, expected radians"));
}

TEST_F(Yard, APlayerGetsNoPawnUntilItHasLoadedTheLevel) {
  start(kPointInEachLevel);
  Seat& seat = rig->dial({}, {.loads_levels = true});
  rig->step(30);
  const Player player = rig->player_of(seat);
  EXPECT_EQ(world().combat().spawn_pawn(player.id()).error().code, ErrorCode::refused);
  EXPECT_EQ(world().pool_stats(kPawn)->active, 0U);
  seat->level_loaded("yard");
  rig->step(3);
  EXPECT_TRUE(player.pawn());
}

TEST_F(Yard, ANewMatchEndsScoresWaitsAndBodies) {
  start(std::string(kPointInEachLevel) +
        "[stock.damage]\n[stock.death]\ndelay = 1\n[stock.respawn]\ndelay = 60\nprotection = 60\n[stock.score]");
  const Player winner = add_player(), loser = add_player(), watcher = add_player();
  world().combat().set_spectating(watcher.id(), true);
  ASSERT_TRUE(world().combat().kill(loser.pawn()->id(), {Instigator::of(*winner.pawn())}));
  rig->step(40);
  ASSERT_EQ(winner.get(score), 1);
  ASSERT_FALSE(loser.pawn());
  world().levels().reset_match();
  rig->step(2);
  EXPECT_EQ(winner.get(score), 0);
  EXPECT_FALSE(watcher.pawn());
  ASSERT_TRUE(winner.pawn() && loser.pawn());
  EXPECT_EQ(world().combat().damage(loser.pawn()->id(), 5), 5);
}

TEST_F(Yard, APawnThatTheGameThrowsIsStoppedByWallsAndComesDown) {
  start(kPointInEachLevel);
  const Actor pawn = *add_player().pawn();
  for (const bool in_a_tick : {true, false}) {
    pawn.set_position({3, 0, 1});
    rig->step(20);
    const auto fling = [&] { pawn.set_velocity({500, 0, 8}); };
    if (in_a_tick) {
      ASSERT_TRUE(world().after(0, fling));
    } else {
      fling();
    }
    rig->step(12);
    EXPECT_NEAR(pawn.position().x, 4.59, 0.001) << in_a_tick;
    EXPECT_GT(pawn.position().z, 2) << in_a_tick;
    rig->step(30);
    EXPECT_NEAR(pawn.position().z, kHalfHeight, 0.001) << in_a_tick;
    EXPECT_EQ(pawn.velocity(), Vec3{});
  }
}

TEST_F(Yard, AnUnpossessedPawnFallsToTheFloorAndIsThenAnActorLikeAnyOther) {
  start(kPointInEachLevel);
  const Player player = add_player();
  const Actor pawn = *player.pawn();
  for (const int ticks : {0, 1, 10, 12, 20}) {
    ASSERT_TRUE(player.possess(pawn));
    pawn.set_position({0, 0, 3});
    pawn.set_velocity({0, 0, 8});
    rig->step(ticks);
    player.unpossess();
    rig->step(60);
    EXPECT_NEAR(pawn.position().z, kHalfHeight, 0.001) << ticks;
    EXPECT_EQ(pawn.velocity(), Vec3{}) << ticks;
  }
  pawn.set_velocity({1, 0, 0});
  rig->step(30);
  EXPECT_NEAR(pawn.position().x, 1, 0.001);
}

TEST_F(Yard, AVelocityThatAPawnIsGivenAfterItIsUnpossessedIsKept) {
  start(kPointInEachLevel);
  const Player player = add_player();
  const Actor pawn = *player.pawn();
  pawn.set_position({0, 0, 5});
  player.unpossess();
  pawn.set_velocity({1, 0, 0});
  rig->step(30);
  EXPECT_LT(length(pawn.position() - Vec3{1, 0, 5}), 0.001);
}

TEST_F(Yard, WalkingStraightCostsNoMoreBytesThanInAnOpenField) {
  const auto bytes_of_a_walk = [&] {
    Seat& seat = rig->join();
    std::uint64_t before = 0;
    for (int tick = 0; tick < 630; ++tick) {
      if (tick == 30) before = rig->server.stats().bytes_sent;
      EXPECT_TRUE(seat->send(move, {.x = 0.9F, .y = 0.3F}));
      rig->step();
    }
    EXPECT_GT(seat->pawn()->transform().position.x, 25);
    return rig->server.stats().bytes_sent - before;
  };
  start("[stock.pawns]\nspawn_points = [{ position = [-80, 0, 10] }]");
  game.levels.erase(game.levels.begin());
  rig.emplace(schema, game);
  const std::uint64_t in_level = bytes_of_a_walk();
  game.levels.clear();
  rig.emplace(schema, game);
  EXPECT_LE(in_level, bytes_of_a_walk() + 30);
}

TEST_F(Yard, AGameCanBringItsOwnGeometry) {
  /// A floor at height 3.
  struct Flat : LevelGeometry {
    [[nodiscard]] std::optional<LevelHit> ray(Vec3 from, Vec3 to) const override { return sweep(from, to, 0, 0); }
    [[nodiscard]] std::optional<LevelHit> sweep(Vec3 from, Vec3 to, float radius, float height) const override {
      const float lowest = 3 + std::max(radius, height / 2);
      if (to.z >= from.z || to.z > lowest) return {};
      const float fraction = std::max((from.z - lowest) / (from.z - to.z), 0.0F);
      const Vec3 stop = lerp(from, to, fraction);
      return LevelHit{fraction, {stop.x, stop.y, 3}, {0, 0, 1}};
    }
  };
  game = *load_with_mesh(kGame + "[stock.pawns]\nspawn_points = [{ position = [0, 0, 12] }]");
  game.levels = {{.name = "flat", .geometry = std::make_shared<Flat>()}};
  rig.emplace(schema, game);
  const Player player = add_player();
  rig->step(60);
  EXPECT_NEAR(player.pawn()->position().z, 3.9, 0.001);
  EXPECT_EQ(world().queries().ray({9, 0, 9}, {9, 0, 0})->point.z, 3);
}

}  // namespace
}  // namespace tidepool::testing
