#include "tests/systems/combat/fight.hpp"

namespace tidepool::testing {

const std::string Fight::kBase = R"(
[world]
bounds = { min = [-200, -200, -20], max = [200, 200, 20] }
view_radius = 0
[player.fields]
score = { type = "int", min = -5, max = 1000 }
[inputs.move]
x = { type = "float", min = -1, max = 1, precision = 0.01 }
y = { type = "float", min = -1, max = 1, precision = 0.01 }
aim = "angle"
fire = "bool"
[pools.Pawn]
size = 8
shape = { radius = 0.5, height = 2 }
layer = "player"
sockets.gun = { position = [2, 0, 0.25] }
fields.health = { type = "int", max = 120, initial = 100 }
fields.ammo = { type = "int", max = 9, initial = 3, owner_only = true }
[pools.Enemy]
size = 600
shape = { radius = 0.5 }
layer = "enemy"
fields.health = { type = "int", max = 30, initial = 30 }
[pools.Mount]
size = 20
sockets.seat = { position = [3, 0, 0] }
[pools.Bullet]
size = 64
lifespan = 3
[pools.Flash]
kind = "effect"
size = 64
lifespan = 0.5
[pools.Spark]
kind = "effect"
size = 64
lifespan = 0.5
)";

Result<GameConfig> load_text(const std::string& text) {
  auto game = load_game("game.toml", [&](const std::string& /*path*/) -> Result<std::string> { return text; });
  return game ? resolve(*game, Schema()) : game;
}

void Fight::start(const std::string& more) { start(*load_text(kBase + more)); }

void Fight::start(const GameConfig& game) { rig.emplace(schema, game); }

Player Fight::add_player() {
  const Player player = *world().add_player("somebody");
  step();
  return player;
}

void Fight::play(Seat& seat, const Move& input, int ticks) {
  for (int i = 0; i < ticks; ++i) {
    ASSERT_TRUE(seat->send(move, input));
    step();
  }
}

}  // namespace tidepool::testing
