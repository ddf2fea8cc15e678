// Projectiles: how they start, what they hit, and how they end.
#include "tests/systems/combat/fight.hpp"

namespace tidepool::testing {
namespace {

class Projectile : public Fight {
 protected:
  /// `keys` are the bullet's. There is a shooter at the origin, facing along X.
  Actor arm(const std::string& keys = "", const std::string& rules = "[stock.damage]\n") {
    start("[pools.Bullet.projectile]\n" + keys + "\n" + rules);
    hits.clear();
    combat().on_hit([this](const Hit& hit) { hits.push_back(hit); }).keep();
    return spawn(kPawn, {});
  }
  Actor fire(const Actor& shooter, const FireOptions& options = {}) {
    return *combat().fire(shooter.id(), kBullet, options);
  }

  std::vector<Hit> hits;
};

TEST_F(Projectile, TakesItsVelocityDamageAndShooterAnewFromEachActivation) {
  const Actor shooter = arm("speed = 12");
  EXPECT_TRUE(world().combat().is_projectile(kBullet) && !world().combat().is_projectile(kEnemy));
  const Actor first = fire(shooter, {.direction = {0, 9, 0}, .speed = 50, .damage = 29});
  EXPECT_NEAR(first.velocity().y, 50, 1e-4);
  first.deactivate();
  step();
  const Actor second = *world().activate(kBullet, {.transform = {{0, 5, 0}, Quat::from_yaw(-kPi / 2)}});
  EXPECT_NEAR(second.velocity().y, -12, 1e-4);
  EXPECT_EQ(world().activate(kBullet, {.transform = {{9, 9, 0}}, .velocity = {0, 0, 1}})->velocity(), (Vec3{0, 0, 1}));
  step(kSecond);
  EXPECT_EQ(shooter.get(kHealth), 90);
}

TEST_F(Projectile, TakesAnOwnerOrTeamThatIsSetJustAfterItsActivation) {
  const Actor shooter = arm();
  const Player player = *world().add_player("bot");
  const Actor ally = spawn(kEnemy, {5, 0, 0}), enemy = spawn(kEnemy, {10, 0, 0});
  ally.set_team(3);
  ASSERT_TRUE(player.possess(shooter));
  const Actor bullet = *world().activate(kBullet);
  bullet.set_owner(player.id());
  bullet.set_team(3);
  step(kSecond);
  EXPECT_EQ(shooter.get(kHealth), 100);
  EXPECT_EQ(ally.get(kEnemyHealth), 30);
  EXPECT_EQ(enemy.get(kEnemyHealth), 20);
}

TEST_F(Projectile, DoesNotTunnelAtAnySpeedEvenWhenItsStepLeavesTheWorld) {
  for (const float speed : {40.0F, 333.0F, 5000.0F, 1e6F}) {
    const Actor shooter = arm();
    const Actor target = spawn(kEnemy, {100, 40.4F, 0});
    const Actor behind = spawn(kEnemy, {105, 42, 0});
    fire(shooter, {.direction = {10, 4, 0}, .speed = speed});
    step(3 * kSecond);
    ASSERT_EQ(hits.size(), 1U) << speed;
    EXPECT_EQ(target.get(kEnemyHealth), 20);
    EXPECT_EQ(behind.get(kEnemyHealth), 30);
    EXPECT_EQ(hits[0].by.actor, shooter.id());
    EXPECT_EQ(hits[0].damage, 10);
  }
}

TEST_F(Projectile, NeverHitsItsShooterOrWhatThatCarries) {
  const Actor shooter = arm("gravity = 30\nblast_radius = 50", "[stock.damage]\nfriendly_fire = true");
  const Actor shield = spawn(kEnemy, {});
  ASSERT_TRUE(shield.attach(shooter.id()));
  fire(shooter, {.direction = {0, 0, 1}, .speed = 10});
  step(3 * kSecond);
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_FALSE(hits[0].contact.actor);
  EXPECT_EQ(hits[0].contact.point.z, -20);
  EXPECT_EQ(shooter.get(kHealth), 100);
  EXPECT_EQ(shield.get(kEnemyHealth), 30);
}

TEST_F(Projectile, HitsOnlyItsLayersWithTheSphereThatItHas) {
  const Actor shooter = arm("hits = ['enemy']\nradius = 0.3");
  const Actor pawn = spawn(kPawn, {5, 0, 0}), wide = spawn(kEnemy, {8, 0.9F, 0}), grazed = spawn(kEnemy, {12, 0.7F, 0});
  fire(shooter);
  step(kSecond);
  EXPECT_EQ(pawn.get(kHealth), 100);
  EXPECT_EQ(wide.get(kEnemyHealth), 30);
  EXPECT_EQ(grazed.get(kEnemyHealth), 20);
}

TEST_F(Projectile, PassesThroughFriendsUnlessFriendlyFireIsOn) {
  for (const bool friendly_fire : {false, true}) {
    const Actor shooter = arm("", friendly_fire ? "[stock.damage]\nfriendly_fire = true" : "[stock.damage]");
    const Actor mate = spawn(kPawn, {5, 0, 0}), foe = spawn(kPawn, {9, 0, 0});
    shooter.set_team(1);
    mate.set_team(1);
    fire(shooter);
    shooter.deactivate();
    step(kSecond);
    EXPECT_EQ(mate.get(kHealth), friendly_fire ? 90 : 100);
    EXPECT_EQ(foe.get(kHealth), friendly_fire ? 100 : 90);
  }
}

TEST_F(Projectile, StartsAtTheMuzzleAndStillHitsWhatIsNearerThanThat) {
  const Actor shooter = arm();
  const Actor close = spawn(kEnemy, {1, 0, 0});
  EXPECT_EQ(fire(shooter, {.socket = "gun"}).position(), (Vec3{2, 0, 0.25F}));
  step(2);
  EXPECT_EQ(close.get(kEnemyHealth), 20);
}

TEST_F(Projectile, ThatTheGameMovesDoesNotHitWhatItWasCarriedPast) {
  const Actor bullet = fire(arm());
  const Actor skipped = spawn(kEnemy, {20, 0, 0}), reached = spawn(kEnemy, {45, 0, 0});
  step(3);
  bullet.set_position({40, 0, 0});
  step(kSecond);
  EXPECT_EQ(skipped.get(kEnemyHealth), 30);
  EXPECT_EQ(reached.get(kEnemyHealth), 20);
}

TEST_F(Projectile, ABlastHurtsEachNearActorOnce) {
  const Actor shooter = arm("blast_radius = 3");
  const Actor struck = spawn(kEnemy, {10, 0, 0}), near = spawn(kEnemy, {10, 3, 0}), far = spawn(kEnemy, {10, 4, 0});
  fire(shooter);
  step(kSecond);
  EXPECT_EQ(struck.get(kEnemyHealth), 20);
  EXPECT_EQ(near.get(kEnemyHealth), 20);
  EXPECT_EQ(far.get(kEnemyHealth), 30);
}

TEST_F(Projectile, StraysWithinItsSpread) {
  const Actor shooter = arm();
  float low = 0, high = 0;
  for (int i = 0; i < 60; ++i) {
    const float yaw = yaw_of(fire(shooter, {.spread = 0.2F}).rotation());
    low = std::min(low, yaw);
    high = std::max(high, yaw);
  }
  EXPECT_NEAR(low, -0.175, 0.026);
  EXPECT_NEAR(high, 0.175, 0.026);
}

TEST_F(Projectile, AHitAndExpiryInOneTickReleaseItOnce) {
  const Actor bullet = fire(arm());
  spawn(kEnemy, {90, 0, 0});
  std::vector<Cause> ends;
  const Subscription watch = world().on_deactivate(kBullet, [&](Actor ended) { ends.push_back(ended.cause()); });
  step(3 * kSecond);
  ASSERT_TRUE(bullet.active());
  step();
  EXPECT_EQ(ends, std::vector{Cause::hit});
  EXPECT_EQ(stats(kBullet).sleeping, 64U);
  EXPECT_NE(spawn(kBullet, {}).index(), spawn(kBullet, {}).index());
}

TEST_F(Projectile, ClientsTellAHitFromAWallAndFromExpiryAndSeeTheEffects) {
  const Actor shooter = arm("muzzle_effect = 'Flash'\nhit_effect = 'Spark'");
  spawn(kEnemy, {10, 0, 0});
  Seat& seat = rig->join(kLossy);
  std::map<ActorId, Cause> ends;
  std::vector<Vec3> sparks;
  int flashes = 0;
  const Subscription a = seat->on_remove(kBullet, [&](ActorView bullet, Cause cause) { ends[bullet.id()] = cause; });
  const Subscription b =
      seat->on_activate(kSpark, [&](ActorView spark) { sparks.push_back(spark.transform().position); });
  const Subscription c = seat->on_activate(kFlash, [&](ActorView /*flash*/) { ++flashes; });
  const std::map<ActorId, Cause> expected{{fire(shooter).id(), Cause::hit},
                                          {fire(shooter, {.direction = {0, 0, 1}}).id(), Cause::blocked},
                                          {fire(shooter, {.direction = {0, 1, 0}}).id(), Cause::expired}};
  step(5 * kSecond);
  EXPECT_EQ(ends, expected);
  EXPECT_EQ(flashes, 3);
  ASSERT_EQ(sparks.size(), 2U);
  EXPECT_LT(length(sparks[0] - Vec3{9.5F, 0, 0}), 0.02F);
}

TEST_F(Projectile, WithoutTheDamageRuleItHitsButTakesNoHealth) {
  const Actor shooter = arm("", "");
  const Actor target = spawn(kEnemy, {5, 0, 0});
  ActorId fired_by;
  const Subscription watch = combat().on_fire([&](Actor by, Actor /*projectile*/) { fired_by = by.id(); });
  fire(shooter);
  step(kSecond);
  EXPECT_EQ(fired_by, shooter.id());
  EXPECT_EQ(hits.size(), 1U);
  EXPECT_EQ(target.get(kEnemyHealth), 30);
}

TEST_F(Projectile, AShotThatCannotBeFiredSaysWhy) {
  const ActorId shooter = arm().id();
  EXPECT_EQ(combat().fire({}, kBullet).error().code, ErrorCode::stale_id);
  EXPECT_EQ(combat().fire(shooter, PoolId("Nothing")).error().code, ErrorCode::unknown_pool);
  EXPECT_EQ(combat().fire(shooter, kEnemy).error().code, ErrorCode::invalid_argument);
  EXPECT_EQ(combat().fire(shooter, kBullet, {.socket = "nose"}).error().code, ErrorCode::invalid_argument);
  EXPECT_EQ(combat().fire(shooter, kBullet, {.speed = std::nanf("")}).error().code, ErrorCode::invalid_argument);
  EXPECT_EQ(stats(kBullet).activations, 0U);
}

TEST_F(Projectile, OneWithABlastExplodesWhenItsLifespanEndsInFlightOrAttached) {
  const Actor shooter = arm("speed = 2\nblast_radius = 3\nhit_effect = 'Spark'");
  const Actor near = spawn(kEnemy, {6, 3, 0}), far = spawn(kEnemy, {6, 4, 0}), carrier = spawn(kEnemy, {50, 0, 0});
  std::vector<ActorId> blamed;
  const Subscription watch = combat().on_damage([&](const Damage& dealt) { blamed.push_back(dealt.by.actor); });
  const Actor grenade = fire(shooter);
  ASSERT_TRUE(fire(shooter).attach(carrier.id()));
  fire(shooter).deactivate();
  ASSERT_TRUE(rig->step_until([&] { return !grenade.active(); }));
  EXPECT_EQ(near.get(kEnemyHealth), 20);
  EXPECT_EQ(far.get(kEnemyHealth), 30);
  EXPECT_EQ(carrier.get(kEnemyHealth), 20);
  EXPECT_EQ(blamed, (std::vector{shooter.id(), shooter.id()}));
  EXPECT_EQ(stats(kSpark).activations, 2U);
}

TEST_F(Projectile, IsNotJumpedByAFastTargetButIsByOneThatTeleports) {
  enum class By { velocity, position, teleport };
  for (const By by : {By::velocity, By::position, By::teleport}) {
    for (const double lag : {0.0, 0.5, 3.0}) {
      const Actor shooter = arm("speed = 0.3");
      // It is 1 m wide, and goes 3 m a tick.
      const Actor target = spawn(kEnemy, {5, -31.25F, 0}), wide = spawn(kEnemy, {6, -31.25F, 0});
      rig->rules.ticking = [&] {
        for (const Actor& one : {target, wide}) {
          if (by == By::velocity) one.set_velocity({0, 90, 0});
          if (by == By::position) one.set_position(one.position() + Vec3{0, 3, 0});
          if (by == By::teleport) one.teleport({.position = one.position() + Vec3{0, 3, 0}});
        }
      };
      step(5);
      fire(shooter, {.as_seen = Sight{.tick = static_cast<double>(world().tick()) - lag}}).set_position({5, 0, 0});
      step(kSecond);
      EXPECT_EQ(target.get(kEnemyHealth), by == By::teleport ? 30 : 20) << static_cast<int>(by) << ' ' << lag;
      EXPECT_EQ(wide.get(kEnemyHealth), 30);
    }
  }
}

TEST_F(Projectile, SmallStepsOfOneAndOfAnyActorAddUpAtEveryTickRateAndDistance) {
  for (const int tick_rate : {10, 30, 128}) {
    GameConfig game = *load_text(kBase + "[pools.Bullet.projectile]\n[stock.damage]");
    game.manifest.tick_rate = tick_rate;
    game.manifest.bounds = {{-10, -10, -10}, {9100, 100, 10}};
    start(game);
    std::vector<std::pair<Actor, float>> movers;
    for (const float x : {0.0F, 900.0F, 9000.0F}) {
      for (const PoolId pool : {kMount, kBullet}) {
        const ActivateOptions slow{.transform = {{x, 0, 0}}, .velocity = {0.05F, 0, 0}, .lifespan = 0};
        movers.emplace_back(*world().activate(pool, slow), x);
      }
    }
    const Actor target = spawn(kEnemy, {9003.6F, 0, 0});
    step(60 * tick_rate + 1);
    for (const auto& [mover, x] : movers) EXPECT_NEAR(mover.position().x - x, 3, 0.002) << tick_rate << ' ' << x;
    EXPECT_EQ(target.get(kEnemyHealth), 30);
    step(3 * tick_rate);
    EXPECT_EQ(target.get(kEnemyHealth), 20);
  }
}

}  // namespace
}  // namespace tidepool::testing
