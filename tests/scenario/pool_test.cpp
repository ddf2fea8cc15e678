// Slots: warm-up, overflow, linger, recycling, and rebuilding while clients watch.
#include "tests/scenario/game.hpp"

namespace tidepool::testing {
namespace {

using Pools = Scenario;
using Rebuilding = Scenario;

PoolDesc table_row(std::string name, const PoolOptions& options) { return {options, std::move(name)}; }

TEST_F(Pools, AreWarmBeforeTheFirstTickAndFoundByNameOrAsset) {
  EXPECT_EQ(stats_of(pawn).sleeping, 16U);
  EXPECT_EQ(stats_of(pawn).active, 0U);
  EXPECT_EQ(*world().find_pool("Pawn"), pawn);
  EXPECT_EQ(*world().find_pool_by_asset("/Game/Pawn"), pawn);
  spawn_crowd(pawn, 16);
  EXPECT_EQ(stats_of(pawn).overflows, 0U);
}

TEST_F(Pools, AnUnknownPoolIsAnError) {
  for (const PoolId unknown : {PoolId("Ghost"), PoolId(), PoolId("$players")}) {
    EXPECT_EQ(failure(world().activate(unknown)), ErrorCode::unknown_pool);
    EXPECT_EQ(failure(world().pool_stats(unknown)), ErrorCode::unknown_pool);
    EXPECT_EQ(failure(world().clear(unknown)), ErrorCode::unknown_pool);
    EXPECT_TRUE(world().actors(unknown).begin() == std::default_sentinel);
  }
  EXPECT_EQ(failure(world().find_pool("Ghost")), ErrorCode::unknown_pool);
  EXPECT_EQ(failure(world().find_pool_by_asset("/Game/Ghost")), ErrorCode::unknown_pool);
}

TEST_F(Pools, ANameDeclaredTwiceIsAnErrorThatNamesBothPlaces) {
  config.manifest.pools.push_back(table_row("Pawn", {}));
  config.manifest.pools.back().origin = "pools.csv:4";
  const auto game = resolve(config, schema);
  ASSERT_EQ(failure(game), ErrorCode::bad_declaration);
  EXPECT_TRUE(mentions(game.error().message, {"Pawn", "pools.csv:4", "game.hpp:"}));
}

TEST_F(Pools, AStaleIdIsHarmlessAndSaysSo) {
  const Actor stale = spawn(flag);
  EXPECT_TRUE(world().deactivate(stale.id()));
  step();
  const Actor fresh = spawn(flag);
  EXPECT_FALSE(world().deactivate(stale.id()) || stale.deactivate() || stale.active() || stale.set(charge, 1));
  EXPECT_FALSE(world().find(stale.id()) || world().find(ActorId()) || world().find(ActorId(~std::uint64_t{0})));
  EXPECT_EQ(failure(stale.after(1, [](Actor /*actor*/) {})), ErrorCode::stale_id);
  EXPECT_EQ(failure(fresh.attach(stale.id())), ErrorCode::stale_id);
  stale.set_position(kFar);
  stale.set_lifespan(0.1);
  step(kSecond);
  EXPECT_EQ(fresh.position(), kNear);
  EXPECT_EQ(fresh.get(charge), 7);
}

TEST_F(Pools, HitAndExpiryInOneTickReleaseOnce) {
  int releases = 0;
  const auto deactivated = world().on_deactivate(bullet, [&](Actor /*actor*/) { ++releases; });
  const Actor shot = spawn(bullet);
  step(kSecond);
  rig().rules.ticking = [&] { EXPECT_TRUE(shot.deactivate()); };
  step();
  EXPECT_EQ(releases, 1);
  EXPECT_EQ(stats_of(bullet).sleeping, 16U);
  EXPECT_NE(spawn(bullet).index(), spawn(bullet).index());
}

TEST_F(Pools, TheSlotThatHasBeenInactiveLongestIsReusedFirst) {
  const auto actors = spawn_crowd(part, 16);
  for (const std::size_t index : {9U, 2U, 5U}) actors[index].deactivate();
  for (const std::uint32_t index : {9U, 2U, 5U}) EXPECT_EQ(spawn(part).index(), index);
}

TEST_F(Pools, OverflowTakesTheLowestUnusedIndex) {
  const PoolId pool = schema.pool("Spark", {.size = 2, .overflow_linger = 0});
  const auto actors = spawn_crowd(pool, 6);
  actors[4].deactivate();
  actors[2].deactivate();
  EXPECT_EQ(stats_of(pool).sleeping, 0U);
  for (const std::uint32_t index : {2U, 4U, 6U}) EXPECT_EQ(spawn(pool).index(), index);
  EXPECT_FALSE(world().find(actors[2].id()));
  EXPECT_EQ(stats_of(pool).overflows, 7U);
  EXPECT_EQ(stats_of(pool).high_water, 7U);
}

TEST_F(Pools, RefuseAtTenTimesTheirSizeAndAtLeast64) {
  const PoolId small = schema.pool("Small", {.size = 2});
  for (const auto& [pool, max] : {std::pair(small, 64), std::pair(part, 160)}) {
    spawn_crowd(pool, max);
    const auto refused = world().activate(pool);
    ASSERT_EQ(failure(refused), ErrorCode::pool_full);
    EXPECT_TRUE(mentions(refused.error().message, {"max"}));
    EXPECT_EQ(stats_of(pool).refusals, 1U);
  }
}

TEST_F(Pools, RecycleTheirOldestActorWhenAskedTo) {
  const auto shots = spawn_crowd(bullet, 160);
  shots[0].deactivate();
  spawn_crowd(bullet, 2);
  EXPECT_EQ(shots[1].cause(), Cause::recycled);
  EXPECT_TRUE(shots[2].active());
  EXPECT_EQ(stats_of(bullet).recycled, 1U);
}

TEST_F(Pools, PreferWarmSlotsAndShrinkBackAfterTheLinger) {
  const PoolId pool = schema.pool("Spark", {.size = 1, .overflow_linger = 2});
  const auto actors = spawn_crowd(pool, 3);
  for (const Actor& actor : actors) actor.deactivate();
  EXPECT_EQ(spawn(pool).index(), 0U);
  step(2 * kSecond);
  EXPECT_EQ(stats_of(pool).sleeping, 2U);
  step();
  EXPECT_EQ(stats_of(pool).sleeping, 0U);
}

TEST_F(Pools, AReusedLingeringSlotIsNotDestroyedUnderItsNewUser) {
  const PoolId pool = schema.pool("Spark", {.overflow_linger = 1});
  spawn(pool).deactivate();
  step(kSecond - 1);
  const Actor user = spawn(pool);
  step(3 * kSecond);
  EXPECT_TRUE(user.active());
  EXPECT_EQ(stats_of(pool).overflows, 1U);
  EXPECT_NE(spawn(pool).index(), user.index());
}

TEST_F(Rebuilding, ClearingRemovesOnePoolFromEveryMirror) {
  Seat& seat = join();
  const Actor actor = spawn(pawn), other = spawn(flag);
  step();
  ASSERT_TRUE(world().clear(pawn));
  step();
  EXPECT_EQ(seat.story(actor.id()), "spawn remove:cleared");
  EXPECT_EQ(seat.story(other.id()), "spawn");
}

TEST_F(Rebuilding, GivesClientsTheNewTableAndKeepsFieldsAndGenerations) {
  Seat& seat = join(kSlowLink);
  const Actor before = spawn(flag);
  ASSERT_TRUE(settle());
  ASSERT_TRUE(world().rebuild_pools(std::vector{table_row("Flag", {.asset = "/Game/Banner", .size = 3})}));
  const Actor after = spawn(flag);
  after.set(charge, 9);
  ASSERT_TRUE(settle());
  EXPECT_EQ(after.id(), ActorId(before.id().bits() + 1));
  EXPECT_EQ(stats_of(flag).sleeping, 2U);
  EXPECT_EQ(seat.story(before.id()), "spawn remove:cleared");
  EXPECT_EQ(seat.count(EventKind::manifest), 1U);
  ASSERT_TRUE(mirrors(seat, flag));
  EXPECT_EQ(seat->find(after.id())->asset(), "/Game/Banner");
}

TEST_F(Rebuilding, AddsPoolsAgainAndAgainUnderLossWhileClientsJoin) {
  std::vector<PoolId> added;
  for (int round = 0; round < 10; ++round) {
    rig().dial(kBadLink);
    step(round * 2);
    PoolDesc row = table_row("New" + std::to_string(round), {.size = 2});
    row.fields.push_back(FieldDesc::of("level", FieldType::integer));
    ASSERT_TRUE(world().rebuild_pools(std::vector{row, table_row("Part", {.size = 4})}));
    added.emplace_back(row.name);
    spawn(added.back()).set_value("level", std::int64_t{round});
    spawn_crowd(part, 6);
  }
  step(10 * kSecond);
  for (Seat& seat : rig().seats) {
    ASSERT_EQ(seat->state(), ConnectionState::joined);
    for (const PoolId pool : added) EXPECT_TRUE(mirrors(seat, pool));
    EXPECT_TRUE(mirrors(seat, part));
    EXPECT_TRUE(heard_in_order(seat));
  }
}

TEST_F(Rebuilding, ThatFailsChangesNothing) {
  const Actor actor = spawn(flag);
  const PoolDesc sound = table_row("Flag", {.size = 2});
  PoolDesc wider = sound;
  wider.fields.push_back(FieldDesc::of("colour", FieldType::integer));
  EXPECT_EQ(failure(world().rebuild_pools(std::vector{wider})), ErrorCode::mismatch);
  EXPECT_EQ(failure(world().rebuild_pools(std::vector{sound, sound})), ErrorCode::bad_declaration);
  EXPECT_EQ(failure(world().rebuild_pools(std::vector{sound, table_row("Odd", {.size = 5, .max = 2})})),
            ErrorCode::bad_declaration);
  EXPECT_TRUE(actor.active());
  EXPECT_EQ(world().manifest().number, 1U);
}

TEST_F(Rebuilding, LeavesWhatWasDroppedFromASocketWhereItWas) {
  const Actor dropped = spawn_on(spawn(pawn), {.socket = "hand", .with_parent = WithParent::stay});
  const Vec3 was = dropped.position();
  ASSERT_TRUE(world().rebuild_pools(std::vector{table_row("Pawn", {.size = 4})}));
  EXPECT_EQ(dropped.position(), was);
}

TEST_F(Rebuilding, LeavesEachEntityTheAssetThatItBeganWith) {
  Seat& seat = join();
  std::vector<std::string> assets;
  const auto activated = seat->on_activate(pawn, [&](ActorView actor) { assets.emplace_back(actor.asset()); });
  const auto went =
      seat->on_remove(pawn, [&](ActorView actor, Cause /*cause*/) { assets.emplace_back(actor.asset()); });
  spawn(pawn);
  step();
  PoolDesc rebuilt = *world().manifest().find_pool("Pawn");
  rebuilt.asset = "/Game/Other";
  ASSERT_TRUE(world().rebuild_pools({&rebuilt, 1}));
  spawn(pawn);
  ASSERT_TRUE(settle());
  EXPECT_EQ(assets, (std::vector<std::string>{"/Game/Pawn", "/Game/Pawn", "/Game/Other"}));
}

}  // namespace
}  // namespace tidepool::testing
