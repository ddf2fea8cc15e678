// A small game with two levels.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/rig.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {

/// Loads `text` as `game/game.toml`, beside `obj` as `m.obj`. No other file is there.
Result<GameConfig> load_with_mesh(const std::string& text, const std::string& obj = "");

class Yard : public ::testing::Test {
 protected:
  struct Stick {
    float x = 0, y = 0;
    Angle aim{};
    bool fire = false, jump = false;
  };

  static constexpr PoolId kPawn{"Pawn"}, kBullet{"Bullet"};
  static constexpr Field<int> kHealth{kPawn, "health"};
  static constexpr float kRadius = 0.4F, kHalfHeight = 0.9F;

  /// Has pools, an input and the movement rule. In level `yard`, a wall 2 cm thick stands across X = 5.
  static const std::string kGame;

  /// `more` is added to the game file.
  void start(const std::string& more);
  World& world() { return rig->world(); }
  Actor spawn(Vec3 position) { return *world().activate(kPawn, {.transform = {.position = position}}); }
  /// A player with no client, and the ticks that give it a pawn.
  Player add_player();

  Schema schema;
  PlayerField<int> score = schema.player_field<int>("score");
  Input<Stick> move = schema.input<Stick>(
      "move",
      {{&Stick::x, "x"}, {&Stick::y, "y"}, {&Stick::aim, "aim"}, {&Stick::fire, "fire"}, {&Stick::jump, "jump"}});
  GameConfig game;
  std::optional<Rig> rig;
};

}  // namespace tidepool::testing
