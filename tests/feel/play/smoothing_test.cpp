// What is drawn of other actors, between and beyond their ticks.
#include <map>
#include <set>

#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {
namespace {

using Smoothing = ShootingRange;

TEST_F(Smoothing, ASlotDeactivatedAt100AndReusedAt0IsNeverDrawnBetween) {
  start(game("[pools.Lone]\nsize = 1\nmax = 1\nvisibility = \"always\""));
  Seat& seat = join(kBadLink);
  const PoolId lone("Lone");
  std::set<long> seen;
  for (int round = 0; round < 40; ++round) {
    ASSERT_TRUE(world().clear(lone));
    spawn(lone, {round % 2 == 0 ? 100.0F : 0.0F, 0, 0});
    watch(0.3, [&] {
      EXPECT_LE(seat->actors(lone).size(), 1);
      for (const ActorView& actor : seat->actors(lone))
        seen.insert(std::lround(actor.transform_at(seat->render_time()).position.x));
    });
  }
  EXPECT_THAT(seen, ::testing::ElementsAre(0, 100));
}

TEST_F(Smoothing, AnExplicitOrDetectedTeleportIsNotInterpolated) {
  start(game(""));
  Seat& seat = join({.delay = 75ms, .jitter = 30ms, .loss = 0.3});
  const Actor said = spawn(kEnemy, {0, 5, 0}), far = spawn(kEnemy, {0, 9, 0}), rider = spawn(kEnemy, {});
  ASSERT_TRUE(rider.attach(far.id()));
  watch(3);
  std::map<ActorId, std::set<long>> seen;
  for (int round = 1; round <= 60; ++round) {
    said.teleport({.position = {static_cast<float>(round % 2), 5, 0}});
    far.set_position({static_cast<float>(round % 2 * 8), 9, 0});
    watch(0.2, [&] {
      for (const ActorView& actor : seat->actors(kEnemy))
        seen[actor.id()].insert(std::lround(actor.render_transform().position.x * 20));
    });
  }
  EXPECT_THAT(seen[said.id()], ::testing::ElementsAre(0, 20));
  EXPECT_THAT(seen[far.id()], ::testing::ElementsAre(0, 160));
  EXPECT_THAT(seen[rider.id()], ::testing::ElementsAre(0, 160));
  EXPECT_EQ(seat.story(said.id()), "spawn");
}

TEST_F(Smoothing, AnActorThatIsAttachedFarAwayDoesNotGlideThere) {
  start(game(""));
  Seat& seat = join(kSlowLink);
  const Actor rider = spawn(kEnemy, {}), mount = spawn(kEnemy, {30, 0, 0});
  watch(1);
  ASSERT_TRUE(rider.attach(mount.id()));
  std::set<long> seen;
  watch(1, [&] { seen.insert(std::lround(seat->find(rider.id())->render_transform().position.x)); });
  EXPECT_THAT(seen, ::testing::ElementsAre(0, 30));
}

TEST_F(Smoothing, AnActorThatMovesAndStopsIsDrawnSteadilyAndAtItsFinalPlace) {
  start(game(""));
  Seat& seat = join(kBadLink);
  const Actor enemy = spawn(kEnemy, {0, 5, 0});
  enemy.set_velocity({5, 0, 0});
  watch(0.6);
  const auto x = [&] { return seat->find(enemy.id())->render_transform().position.x; };
  float last = x();
  watch(3, [&] { EXPECT_NEAR(x() - std::exchange(last, x()), 5 * kFrame, 0.12 * 5 * kFrame); });
  enemy.set_velocity({});
  watch(2);
  EXPECT_NEAR(x(), enemy.position().x, 0.01);
}

TEST_F(Smoothing, ATurnThroughPiTakesTheShortWay) {
  start(game(""));
  Seat& seat = join(kSlowLink);
  const Actor enemy = *world().activate(kEnemy, {.transform = {.rotation = Quat::from_yaw(2.6F)}});
  watch(1);
  enemy.set_rotation(Quat::from_yaw(-2.6F));
  int between = 0;
  watch(1, [&] {
    const float yaw = std::abs(yaw_of(seat->find(enemy.id())->render_transform().rotation));
    EXPECT_GT(yaw, 2.55);
    between += yaw > 2.7 ? 1 : 0;
  });
  EXPECT_GE(between, 2);
}

TEST_F(Smoothing, WithNoUpdatesAnActorIsExtrapolatedForAQuarterOfASecondAndStops) {
  start(game(""));
  Seat& seat = join({});
  const Actor enemy = spawn(kEnemy, {});
  enemy.set_velocity({4, 0, 0});
  watch(1);
  const float known = seat->find(enemy.id())->transform().position.x;
  rig->set_faults(seat, kNoLink);
  watch(1.5);
  EXPECT_NEAR(seat->find(enemy.id())->render_transform().position.x, known + 4 * 8.0F / 30, 0.02);
}

TEST_F(Smoothing, SteeringEnemiesAreDrawnWithinTenCentimetresOfTheirTruePaths) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    start(game(kStock + R"(
[pools.Hunter]
kind = "ai"
size = 4
tree = "Hunt"
shape = { radius = 0.4, height = 2 }
[trees.Hunt]
sequence = [{ find_target = { radius = 90, layers = ["Pawn"] } }, { chase = { speed = 5 } }]
[spawners.Hunters]
pool = "Hunter"
radius = 20
max_alive = 4
)"),
          seed);
    std::map<ActorId, std::map<Tick, Vec3>> paths;
    rig->after_tick = [&] {
      for (const Actor hunter : world().actors(PoolId("Hunter")))
        paths[hunter.id()][world().tick() - 1] = hunter.position();
    };
    Seat& seat = join(kBadLink);
    Random random(seed);
    Move input;
    std::vector<double> errors, speeds;
    const auto dodge = [&] {
      if (random.chance(1.5 * kFrame))
        input = {random.between(-1, 1) - drawn(seat).x / 20, random.between(-1, 1) - drawn(seat).y / 20};
      return input;
    };
    play(seat, 60, dodge, [&] {
      ASSERT_LE(seat->stats().interpolation_delay, 150ms);
      const auto tick = static_cast<Tick>(seat->render_time());
      for (const ActorView& hunter : seat->actors(PoolId("Hunter"))) {
        const std::map<Tick, Vec3>& path = paths[hunter.id()];
        const Vec3 truth =
            lerp(path.at(tick), path.at(tick + 1), static_cast<float>(seat->render_time() - static_cast<double>(tick)));
        errors.push_back(length(hunter.transform_at(seat->render_time()).position - truth));
        speeds.push_back(30 * length(path.at(tick + 1) - path.at(tick)));
      }
    });
    std::cout << "error at the 99th percentile: " << quantile(errors, 0.99) << " m, with a delay of "
              << seat->stats().interpolation_delay / 1ms << " ms\n";
    EXPECT_GT(quantile(speeds, 0.5), 3);
    EXPECT_LT(quantile(errors, 0.99), 0.1);
  }
}

}  // namespace
}  // namespace tidepool::testing
