// The arena's rules, over the in-memory link in virtual time.
#include "server/arena/arena.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "server/arena/game.hpp"
#include "tidepool/client.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"

namespace arena {
namespace {

using ::testing::HasSubstr;
using Edits = std::vector<std::pair<std::string, std::string>>;

/// The embedded game, with every occurrence of each text replaced in each of its files.
tp::GameConfig edited(const Edits& edits) {
  return *tp::load_game(kEmbeddedGame, [&](const std::string& path) {
    std::string text = *read_embedded(path);
    for (const auto& [was, now] : edits) {
      for (std::size_t at = 0; (at = text.find(was, at)) != std::string::npos; at += now.size()) {
        text.replace(at, was.size(), now);
      }
    }
    return text;
  });
}

struct Arena {
  explicit Arena(const tp::GameConfig& config)
      : rules(*make_rules(config)), server(*tp::Server::create(config, *rules, link.listen())) {}

  tp::World& world() { return server.world(); }
  tp::PoolStats stats(tp::PoolId pool) { return *world().pool_stats(pool); }
  tp::Player player(const tp::Client& client) { return *world().find(client.player_id()); }
  tp::Actor pawn(const tp::Client& client) { return player(client).pawn().value(); }

  /// The first client sends `move` before each tick.
  void run(double seconds, const std::optional<Move>& move = {}) {
    const int rate = world().manifest().tick_rate;
    for (auto left = std::llround(seconds * rate); left > 0; --left) {
      ASSERT_TRUE(!move || clients.front().send(game.move, *move));
      now += tp::Time(std::chrono::seconds(1)) / rate;
      server.tick(now);
      for (tp::Client& client : clients) client.poll(now);
    }
  }

  tp::Client& join(tp::Vec3 position) {
    tp::Client& client = clients.emplace_back(*tp::Client::connect(game.schema, link.dial().transport));
    run(1);
    pawn(client).set_position(position);
    return client;
  }

  Game game;
  tp::MemoryLink link{1};
  std::unique_ptr<tp::Rules> rules;
  tp::Server server;
  std::deque<tp::Client> clients;
  tp::Time now{};
};

/// Its enemies cannot shoot, and are out of the way as soon as they wake.
tp::GameConfig without_enemies(Edits edits = {}) {
  edits.emplace_back("[pools.Enemy.fields]", "[pools.Enemy]\nlifespan = 0.001\n[pools.Enemy.fields]");
  edits.emplace_back("BP_Enemy_C,24", "BP_Enemy_C,1");
  return edited(edits);
}

std::vector<tp::Vec3> enemies_after_a_minute(std::uint64_t seed) {
  tp::GameConfig config = edited({});
  config.settings.seed = seed;
  Arena arena(config);
  arena.run(60);
  std::vector<tp::Vec3> positions;
  for (const tp::Actor enemy : arena.world().actors(arena.game.enemy.pool)) positions.push_back(enemy.position());
  return positions;
}

TEST(Arena, IsBusyWithNobodyConnected) {
  Arena arena(edited({}));
  arena.run(60);
  EXPECT_GT(arena.stats(arena.game.enemy_bullet.pool).activations, 400);
  EXPECT_GT(arena.stats(arena.game.enemy.pool).activations, 24 + 5);
  EXPECT_EQ(arena.stats(arena.game.enemy.pool).high_water, 24);
  EXPECT_EQ(arena.world().stats().clamped_writes, 0);
}

TEST(Arena, ASeedDecidesEverything) {
  EXPECT_EQ(enemies_after_a_minute(5), enemies_after_a_minute(5));
  EXPECT_NE(enemies_after_a_minute(5), enemies_after_a_minute(6));
}

TEST(Arena, APawnWalksAndAimsByInputAndStopsWithoutIt) {
  Arena arena(without_enemies());
  const tp::Client& client = arena.join({});
  arena.run(1, Move{.x = 1, .y = 1, .aim = {2}});
  EXPECT_NEAR(length(client.pawn()->transform().position), 6, 0.3);
  EXPECT_NEAR(yaw_of(client.pawn()->transform().rotation), 2, 0.04);
  arena.run(0.5);
  EXPECT_EQ(arena.pawn(client).velocity(), tp::Vec3{});

  arena.run(20, Move{.x = -1});
  EXPECT_NEAR(arena.pawn(client).position().x, -38.4, 0.3);
  EXPECT_EQ(arena.world().stats().clamped_writes, 0);
}

TEST(Arena, FireIsLimitedByCooldownAndByAmmoThatOnlyTheOwnerSees) {
  Arena arena(without_enemies());
  const tp::Client& shooter = arena.join({});
  const tp::Client& other = arena.join({0, 10, 0});
  arena.run(1, Move{.fire = true});
  EXPECT_EQ(arena.stats(arena.game.bullet.pool).activations, 5);
  arena.run(2, Move{.fire = true});
  EXPECT_EQ(arena.stats(arena.game.bullet.pool).activations, 12);
  EXPECT_EQ(shooter.pawn()->get(arena.game.ammo), 0);
  EXPECT_EQ(other.find(shooter.pawn()->id())->get(arena.game.ammo), 12);
  arena.run(1, Move{});
  EXPECT_EQ(shooter.pawn()->get(arena.game.ammo), 12);
}

TEST(Arena, BulletsKillTheFirstBodyInTheirWayAndItRespawns) {
  // A bullet goes 3 m in each of these ticks, and both bodies lie between two of its positions.
  Arena arena(without_enemies({{"name = \"Arena\"", "tick_rate = 10"}}));
  const tp::Client& shooter = arena.join({});
  tp::Client& victim = arena.join({-4, 0, 0});
  const tp::Client& shielded = arena.join({-5, 0, 0});
  std::vector<std::pair<int, tp::Cause>> deaths;
  const auto watching = victim.on_remove(arena.game.pawn.pool, [&](tp::ActorView pawn, tp::Cause cause) {
    if (pawn.owner() == victim.player_id()) deaths.emplace_back(pawn.get(arena.game.pawn.health), cause);
  });
  arena.run(0.8, Move{.aim = {tp::kPi}, .fire = true});
  arena.run(1, Move{});
  EXPECT_EQ(deaths, (std::vector{std::pair(0, kKilled)}));
  EXPECT_FALSE(victim.pawn());
  EXPECT_EQ(shielded.pawn()->get(arena.game.pawn.health), 100);
  EXPECT_EQ(shooter.pawn()->get(arena.game.pawn.health), 100);
  EXPECT_EQ(victim.find(shooter.player_id())->get(arena.game.score), 1);
  arena.run(1.5);
  EXPECT_EQ(victim.pawn().value().get(arena.game.pawn.health), 100);
}

TEST(Arena, AMatchEndsAndTheNextStartsFromZero) {
  Arena arena(without_enemies({{"initial = 120", "initial = 10"}}));
  const tp::Client& client = arena.join({});
  arena.player(client).set(arena.game.score, 3);
  arena.run(2.5);
  EXPECT_EQ(client.get(arena.game.time_left), 7);
  arena.run(7);
  EXPECT_EQ(client.get(arena.game.match_state), MatchState::intermission);
  EXPECT_EQ(arena.player(client).get(arena.game.score), 3);
  arena.run(5);
  EXPECT_EQ(client.get(arena.game.match_state), MatchState::playing);
  EXPECT_EQ(client.get(arena.game.time_left), 10);
  EXPECT_EQ(arena.player(client).get(arena.game.score), 0);
}

TEST(Arena, AnEditedCopyRuns) {
  Arena arena(edited({{"min = [-40, -40, -5], max = [40, 40, 5]", "min = [100, 100, 20], max = [106, 103, 21]"},
                      {"name = \"Arena\"", "tick_rate = 128"},
                      {"BP_Enemy_C,24", "BP_Enemy_C,5"},
                      {",1,20000", ",0,20000"}}));
  arena.run(20);
  EXPECT_EQ(arena.stats(arena.game.enemy.pool).high_water, 5);
  EXPECT_GT(arena.stats(arena.game.enemy.pool).activations, 5);
  EXPECT_LE(arena.stats(arena.game.enemy_bullet.pool).high_water, 5);
  EXPECT_EQ(arena.world().stats().clamped_writes, 0);
}

TEST(Arena, ACopyThatCannotWorkIsRefused) {
  const auto refusal = [](const std::string& was, const std::string& now) {
    return make_rules(edited({{was, now}})).error().message;
  };
  EXPECT_THAT(refusal("pools.Pawn", "pools.Hero"), HasSubstr("pool \"Pawn\""));
  EXPECT_THAT(refusal("ammo =", "shells ="), HasSubstr("ammo in [pools.Pawn.fields]"));
  EXPECT_THAT(refusal("initial = 120", "initial = 0"), HasSubstr("time_left in [world.fields]"));
  EXPECT_THAT(refusal("fire = \"bool\"", "fire = \"int\""), HasSubstr("field \"fire\""));
  EXPECT_THAT(refusal("\"intermission\"", "\"over\""), HasSubstr("field \"match_state\""));
}

}  // namespace
}  // namespace arena
