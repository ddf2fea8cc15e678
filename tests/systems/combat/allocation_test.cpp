// A warm fight makes no heap allocation. This replaces the allocator of the whole test program.
#include <cstdlib>

#include "server/world/world_state.hpp"
#include "tests/systems/combat/fight.hpp"

namespace {
std::size_t allocations_so_far = 0;
}

void* operator new(std::size_t bytes) {
  ++allocations_so_far;
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) std::abort();
  return memory;
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return operator new(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace tidepool::testing {
namespace {

using WarmFight = Fight;

TEST_F(WarmFight, MakesNoHeapAllocation) {
  start(
      "[pools.Bullet.projectile]\nblast_radius = 1\nmuzzle_effect = 'Flash'\nhit_effect = 'Spark'\n"
      "[stock]\npawns = true\ndamage = true\ndeath = { delay = 0.2 }\nrespawn = { delay = 0.2 }\nscore = true");
  const std::array players{add_player(), add_player()};
  const LayerSet enemies = *queries().layer("enemy");
  int deaths = 0;
  const Subscription a = combat().on_death([&](const Death& /*death*/) { ++deaths; });
  const Subscription b = combat().adjust_damage([](Damage& dealt) { dealt.amount += 20; });
  // The world's timers grow to their high water.
  for (const PoolId pool : {kBullet, kFlash, kSpark}) {
    for (int i = 0; i < 64; ++i) spawn(pool, {});
  }
  for (const PoolId pool : {kBullet, kFlash, kSpark}) ASSERT_TRUE(world().clear(pool));
  Random random(3);
  rig->rules.ticking = [&] {
    while (stats(kEnemy).active < 500) {
      const Vec3 place{random.between(-200, 200), random.between(-200, 200), 0};
      spawn(kEnemy, place).set_velocity(normalized(place) * -3);
    }
    for (const Player& player : players) {
      const std::optional<Actor> pawn = player.pawn();
      if (!pawn) continue;
      const Vec3 way = queries().nearest(pawn->position(), 500, {.layers = enemies})->position() - pawn->position();
      if (world().tick() % 3 == 0) (void)combat().fire(pawn->id(), kBullet, {.direction = way, .speed = 200});
      queries().overlap(pawn->position(), 30, {.layers = enemies},
                        [&](Actor near) { combat().damage(pawn->id(), 1, {Instigator::of(near)}); });
    }
  };
  // The world alone: replication's pages come and go with the crowd.
  detail::WorldState& state = detail::Internals::state(world());
  const auto run = [&](int ticks) {
    for (int i = 0; i < ticks; ++i) {
      state.run_tick();
      state.finish_tick();
    }
  };
  run(60 * kSecond);
  const std::size_t allocations = allocations_so_far;
  deaths = 0;
  run(10 * kSecond);
  EXPECT_EQ(allocations_so_far - allocations, 0U);
  EXPECT_GT(deaths, 20);
}

TEST_F(WarmFight, MakesNoHeapAllocationInALevel) {
  start(
      "[stock]\npawns.spawn_points = [{ position = [0, 0, 0], radius = 4 }]\nmovement = true\n[levels.yard]\n"
      "boxes = [{ min = [-20, -20, -1], max = [20, 20, 0] }, { min = [2, -9, 0], max = [3, 9, 3] }]");
  const Player player = add_player();
  detail::WorldState& state = detail::Internals::state(world());
  std::size_t warm = 0;
  int walls = 0;
  for (int tick = 0; tick < 400; ++tick) {
    if (tick == 200) warm = allocations_so_far;
    if (tick % 20 == 0) combat().spawn_pawn(player.id())->set_velocity({30, 5, 4});
    walls += queries().sweep({0, 0, 1}, {9, 0, 1}, 0.2F, {.layers = {}}) ? 1 : 0;
    state.run_tick();
    state.finish_tick();
  }
  EXPECT_EQ(allocations_so_far, warm);
  EXPECT_EQ(walls, 400);
}

}  // namespace
}  // namespace tidepool::testing
