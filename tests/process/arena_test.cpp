// The arena's rules, over the in-memory link in virtual time.
#include "examples/arena/arena.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <set>

#include "examples/arena/game.hpp"
#include "tests/support/seeded.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/levels.hpp"
#include "tidepool/memory_link.hpp"
#include "tidepool/server.hpp"
#include "tidepool/spawners.hpp"
#include "tools/bots/bot.hpp"

namespace arena {
namespace {

using ::testing::FieldsAre;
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

struct Move {
  float x = 0, y = 0;
  tp::Angle aim{};
  bool fire = false;
};

struct Arena {
  explicit Arena(const tp::GameConfig& config)
      : rules(*make_rules(config)),
        server(*tp::Server::create(tidepool::testing::seeded(config), *rules, link.listen())) {}

  tp::World& world() { return server.world(); }
  tp::PoolStats stats(const char* pool) { return *world().pool_stats(tp::PoolId(pool)); }
  tp::Player player(const tp::Client& client) { return *world().find(client.player_id()); }
  tp::Actor pawn(const tp::Client& client) { return player(client).pawn().value(); }

  /// The first client sends `move` before each tick.
  void run(double seconds, const std::optional<Move>& move = {}) {
    const int rate = world().manifest().tick_rate;
    for (auto left = std::llround(seconds * rate); left > 0; --left) {
      ASSERT_TRUE(!move || clients.front().send(move_input, *move));
      now += tp::Time(std::chrono::seconds(1)) / rate;
      server.tick(now);
      for (tp::Client& client : clients) client.poll(now);
      for (tp::apps::Bot& bot : bots) bot.play();
    }
  }

  tp::Client& dial() {
    const tp::LinkFaults lossy{.delay = std::chrono::milliseconds(20), .loss = 0.05};
    return clients.emplace_back(*tp::Client::connect(game.schema, link.dial(lossy).transport));
  }
  /// Its pawn's protection is over.
  tp::Client& join(tp::Vec3 position) {
    tp::Client& client = dial();
    run(3);
    pawn(client).set_position(position + tp::Vec3{0, 0, 0.9F});
    return client;
  }
  void empty_the_field() {
    for (const std::string_view name : world().spawners().names()) EXPECT_TRUE(world().spawners().stop(name));
  }
  void pick_up(const tp::Client& client, const char* pool) {
    EXPECT_TRUE(world().activate(tp::PoolId(pool), {.transform = {.position = pawn(client).position()}}));
    run(0.5);
  }
  [[nodiscard]] ScoreRow row_of(const tp::Client& client) const {
    for (const tp::ItemView& item : clients.front().items(game.scoreboard)) {
      if (item.get(game.scoreboard).player == client.player_id()) return item.get(game.scoreboard);
    }
    return {};
  }

  Game game;
  tp::Input<Move> move_input =
      game.schema.input<Move>("move", {{&Move::x, "x"}, {&Move::y, "y"}, {&Move::aim, "aim"}, {&Move::fire, "fire"}});
  tp::MemoryLink link{1};
  std::unique_ptr<tp::Rules> rules;
  tp::Server server;
  std::deque<tp::Client> clients;
  std::deque<tp::apps::Bot> bots;
  tp::Time now{};
};

std::vector<tp::Vec3> patrols_after_a_while(std::uint64_t seed) {
  tp::GameConfig config = edited({});
  config.settings.seed = seed;
  Arena arena(config);
  arena.run(10);
  std::vector<tp::Vec3> positions;
  for (const tp::Actor patrol : arena.world().actors(tp::PoolId("Patrol"))) positions.push_back(patrol.position());
  return positions;
}

TEST(Arena, IsBusyWithNobodyConnected) {
  Arena arena(edited({}));
  for (int period = 0; period < 20; ++period) {
    const std::uint64_t deaths = arena.stats("Explosion").activations;
    arena.run(30);
    EXPECT_GT(arena.stats("Explosion").activations, deaths) << period;
  }
  for (const char* pool : {"Patrol", "Chaser", "Brute", "EnemyBullet", "MuzzleFlash", "HitSpark"}) {
    EXPECT_GT(arena.stats(pool).activations, arena.stats(pool).high_water) << pool;
  }
  EXPECT_EQ(arena.world().stats().rejected_writes, 0);
}

TEST(Arena, ASeedDecidesEverything) {
  EXPECT_EQ(patrols_after_a_while(5), patrols_after_a_while(5));
  EXPECT_NE(patrols_after_a_while(5), patrols_after_a_while(6));
}

TEST(Arena, AKillReachesTheFeedAndTheScoreboardAndTheVictimRespawns) {
  Arena arena(edited({}));
  arena.empty_the_field();
  const tp::Client& shooter = arena.join({});
  tp::Client& victim = arena.join({-4, 0, 0});
  std::vector<Kill> feed;
  const auto reading = victim.on_event(arena.game.kill, [&](const Kill& kill) { feed.push_back(kill); });
  arena.run(1.5, Move{.aim = {tp::kPi}, .fire = true});
  arena.run(0.5, Move{});
  EXPECT_THAT(feed,
              ::testing::ElementsAre(FieldsAre(shooter.player_id(), victim.player_id(), arena.game.pawn.key(), 3)));
  EXPECT_THAT(arena.row_of(shooter), FieldsAre(shooter.player_id(), 3, 1, 0));
  EXPECT_THAT(arena.row_of(victim), FieldsAre(victim.player_id(), 0, 0, 1));
  EXPECT_FALSE(victim.pawn());
  arena.run(2);
  EXPECT_TRUE(victim.pawn());

  victim.disconnect();
  arena.run(1);
  EXPECT_EQ(shooter.items(arena.game.scoreboard).size(), 1);
}

TEST(Arena, HasteIsListedWithItsAuraAndSpeedsThePawnUntilItEnds) {
  Arena arena(edited({}));
  arena.empty_the_field();
  const tp::Client& client = arena.join({-30, 0, 0});
  arena.pick_up(client, "HastePickup");
  arena.run(4);
  arena.pick_up(client, "HastePickup");
  EXPECT_EQ(arena.stats("HastePickup").active, 0);
  EXPECT_EQ(arena.stats("HasteAura").active, 1);
  ASSERT_EQ(client.pawn()->items(arena.game.buffs).size(), 1);
  const Buff buff = client.pawn()->items(arena.game.buffs)[0].get(arena.game.buffs);
  EXPECT_EQ(client.find(buff.aura).value().parent().value().id(), client.pawn()->id());

  arena.run(6, Move{.x = 1});
  EXPECT_NEAR(arena.pawn(client).velocity().x, 9, 0.1);
  arena.run(2.5, Move{.x = -1});
  EXPECT_NEAR(arena.pawn(client).velocity().x, -6, 0.1);
  EXPECT_TRUE(client.pawn()->items(arena.game.buffs).empty());
  EXPECT_FALSE(client.find(buff.aura));
}

TEST(Arena, RageAndAShieldScaleDamageAndEndWithTheirPawn) {
  Arena arena(edited({}));
  arena.empty_the_field();
  const tp::Client& attacker = arena.join({});
  const tp::Client& victim = arena.join({10, 0, 0});
  const auto blow = [&] {
    return arena.world().combat().damage(arena.pawn(victim).id(), 10, {tp::Instigator::of(arena.pawn(attacker))});
  };
  arena.pick_up(victim, "ShieldPickup");
  EXPECT_EQ(blow(), 5);
  arena.world().combat().kill(arena.pawn(victim).id());
  arena.run(4.5);
  EXPECT_EQ(arena.stats("ShieldAura").active, 0);
  EXPECT_EQ(blow(), 10);
  arena.pick_up(attacker, "RagePickup");
  EXPECT_EQ(blow(), 20);
}

TEST(Arena, AnOutfitChoosesTheBodyAndOutlastsARespawn) {
  Arena arena(edited({}));
  arena.empty_the_field();
  tp::Client& client = arena.join({});
  EXPECT_THAT(client.pawn()->body_style(), HasSubstr("Medium"));
  ASSERT_TRUE(client.send(arena.game.wear, {Outfit{2}}));
  arena.run(1);
  const tp::ActorId first = client.pawn()->id();
  EXPECT_THAT(client.pawn()->body_style(), HasSubstr("Heavy"));
  arena.world().combat().kill(first);
  arena.run(3);
  EXPECT_NE(client.pawn().value().id(), first);
  EXPECT_THAT(client.pawn()->body_style(), HasSubstr("Heavy"));
  std::vector<std::string_view> sockets;
  for (const tp::ItemView& item : client.pawn()->parts()) sockets.push_back(item.part().socket);
  EXPECT_THAT(sockets, ::testing::UnorderedElementsAre("head", ""));
}

TEST(Arena, AMatchEndsWithAWinnerAndTheNextStartsAfresh) {
  Arena arena(edited({{"initial = 120", "initial = 5"}}));
  const tp::Client& client = arena.join({});
  const tp::ActorId first = arena.pawn(client).id();
  arena.world().combat().kill((*arena.world().actors(tp::PoolId("Patrol")).begin()).id(),
                              {tp::Instigator::of(arena.pawn(client))});
  arena.run(3);
  EXPECT_EQ(client.get(arena.game.match_state), MatchState::intermission);
  EXPECT_EQ(client.get(arena.game.winner), client.player_id());
  EXPECT_EQ(arena.row_of(client).score, 2);
  EXPECT_EQ(arena.stats("Patrol").active + arena.stats("Chaser").active, 0);
  EXPECT_EQ(arena.world().combat().damage(first, 10), 0);
  EXPECT_EQ(client.match().level, "Yard");
  arena.run(4.7);
  EXPECT_EQ(client.match().level, "Fort");
  EXPECT_EQ(client.get(arena.game.match_state), MatchState::playing);
  EXPECT_EQ(client.get(arena.game.time_left), 5);
  EXPECT_FALSE(client.get(arena.game.winner));
  EXPECT_THAT(arena.row_of(client), FieldsAre(client.player_id(), 0, 0, 0));
  EXPECT_EQ(arena.player(client).get(arena.game.score), 0);
  EXPECT_NE(client.pawn().value().id(), first);
  EXPECT_EQ(arena.stats("Patrol").active, 4);
}

TEST(Arena, BotsScoreTakePickupsAndPickOutfits) {
  Arena arena(edited({}));
  for (std::uint64_t seed = 1; seed <= 8; ++seed) arena.bots.emplace_back(arena.dial(), seed);
  arena.run(115);
  std::set<std::string_view> bodies;
  int deaths = 0;
  for (const tp::Client& client : arena.clients) {
    EXPECT_GE(arena.row_of(client).kills, 5);
    deaths += arena.row_of(client).deaths;
    if (client.pawn()) bodies.insert(client.pawn()->body_style());
  }
  EXPECT_GT(deaths, 8);
  EXPECT_GT(bodies.size(), 1);
  for (const char* aura : {"HasteAura", "ShieldAura", "RageAura"}) EXPECT_GT(arena.stats(aura).activations, 0) << aura;
  EXPECT_EQ(arena.world().stats().clamped_writes + arena.world().stats().rejected_writes, 0);
}

TEST(Arena, InEachLevelBotsPlayAndNoPawnEnemyOrBulletPassesThroughAWall) {
  Arena arena(edited({{"initial = 120", "initial = 40"}}));
  for (std::uint64_t seed = 1; seed <= 8; ++seed) arena.bots.emplace_back(arena.dial(), seed);
  std::map<std::string_view, int> kills;
  int blocked = 0;
  tp::World& world = arena.world();
  const auto killed =
      world.combat().on_death([&](const tp::Death& death) { kills[world.levels().name()] += death.by.player ? 1 : 0; });
  const auto stopped =
      world.on_deactivate({}, [&](tp::Actor actor) { blocked += actor.cause() == tp::Cause::blocked ? 1 : 0; });
  std::map<tp::ActorId, tp::Vec3> places;
  while (world.levels().match_number() <= 4) {
    arena.run(world.dt());
    for (const char* pool : {"Pawn", "Patrol", "Chaser", "Brute", "Bullet", "EnemyBullet"}) {
      for (const tp::Actor actor : world.actors(tp::PoolId(pool))) {
        const tp::Vec3 was =
            std::exchange(places.try_emplace(actor.id(), actor.position()).first->second, actor.position());
        ASSERT_FALSE(world.levels().geometry()->ray(was, actor.position())) << pool << " at tick " << world.tick();
      }
    }
  }
  EXPECT_GT(kills["Yard"], 40);
  EXPECT_GT(kills["Fort"], 40);
  EXPECT_GT(blocked, 100);
}

TEST(Arena, ACopyThatCannotWorkIsRefused) {
  const auto refusal = [](const std::string& was, const std::string& now) {
    return make_rules(edited({{was, now}})).error().message;
  };
  EXPECT_THAT(refusal("RagePickup", "FuryPickup"), HasSubstr("pool \"RagePickup\""));
  EXPECT_THAT(refusal("initial = 120", "initial = 0"), HasSubstr("time_left in [world.fields]"));
  EXPECT_THAT(refusal("\"intermission\"", "\"over\""), HasSubstr("field \"match_state\""));
  EXPECT_THAT(refusal("\"6.000000\"", "\"0\""), HasSubstr("\"RageAura\" to be of effects with a lifespan"));
  EXPECT_THAT(refusal("Outfit.Scout", "Outfit.Spy"), HasSubstr("tagged Outfit.Scout"));
  EXPECT_THAT(refusal("Socket.back", "Socket.tail"), HasSubstr("tail in [pools.Pawn.sockets], for [parts.Cloak]"));
}

}  // namespace
}  // namespace arena
