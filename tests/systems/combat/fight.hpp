// A small game for the tests of queries, projectiles and stock rules.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/rig.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::testing {

inline constexpr LinkFaults kLossy{
    .delay = std::chrono::milliseconds(40), .jitter = std::chrono::milliseconds(30), .loss = 0.1, .duplication = 0.05};

/// Loads `text` as `game.toml`, and resolves it as a server would.
Result<GameConfig> load_text(const std::string& text);

class Fight : public ::testing::Test {
 protected:
  struct Move {
    float x = 0, y = 0;
    Angle aim{};
    bool fire = false;
  };

  static constexpr int kSecond = 30;
  static constexpr PoolId kPawn{"Pawn"}, kEnemy{"Enemy"}, kBullet{"Bullet"}, kMount{"Mount"};
  static constexpr PoolId kFlash{"Flash"}, kSpark{"Spark"};
  static constexpr Field<int> kHealth{kPawn, "health"}, kAmmo{kPawn, "ammo"}, kEnemyHealth{kEnemy, "health"};

  /// Has pools, fields and an input, but no projectile and no stock rule.
  static const std::string kBase;

  /// `more` is added to the game file.
  void start(const std::string& more = "");
  void start(const GameConfig& game);

  World& world() { return rig->world(); }
  Queries& queries() { return world().queries(); }
  Combat& combat() { return world().combat(); }
  void step(int ticks = 1) { rig->step(ticks); }
  Actor spawn(PoolId pool, Vec3 position) { return *world().activate(pool, {.transform = {.position = position}}); }
  PoolStats stats(PoolId pool) { return *world().pool_stats(pool); }
  /// A player with no client, and the tick that gives it a pawn.
  Player add_player();
  /// Sends `input` in each of these ticks.
  void play(Seat& seat, const Move& input, int ticks);

  Schema schema;
  PlayerField<int> score = schema.player_field<int>("score");
  Input<Move> move =
      schema.input<Move>("move", {{&Move::x, "x"}, {&Move::y, "y"}, {&Move::aim, "aim"}, {&Move::fire, "fire"}});
  std::optional<Rig> rig;
};

}  // namespace tidepool::testing
