#include "tests/levels/geometry/yard.hpp"

namespace tidepool::testing {

const std::string Yard::kGame = R"(
world = { bounds = { min = [-100, -100, -10], max = [100, 100, 40] }, view_radius = 0 }
player.fields.score = { type = "int", min = -5, max = 1000 }
[inputs.move]
x = { type = "float", min = -1, max = 1, precision = 0.01 }
y = { type = "float", min = -1, max = 1, precision = 0.01 }
aim = "angle"
jump = "bool"
fire = "bool"
[pools.Pawn]
size = 16
shape = { radius = 0.4, height = 1.8 }
sockets.gun = { position = [1.5, 0, 0.3] }
fields.health = { type = "int", max = 100, initial = 100 }
[pools.Bullet]
size = 512
lifespan = 2
[stock.movement]
jump = "jump"
[levels.yard]
boxes = [
  { min = [-13, -13, -1], max = [13, 13, 0] },
  { position = [12, 0, 4], size = [0.02, 26, 8] }, { position = [-12, 0, 4], size = [0.02, 26, 8] },
  { position = [0, 12, 4], size = [26, 0.02, 8] }, { position = [0, -12, 4], size = [26, 0.02, 8] },
  { position = [5, 0, 2], size = [0.02, 8, 4] },
  # A sharp corner, a leaning wall and a low roof.
  { position = [-8, 8, 2], size = [8, 0.001, 4], yaw = 0.2 }, { position = [-8, 6.5, 2], size = [8, 0.001, 4], yaw = -0.2 },
  { position = [8, 8, 1], size = [0.01, 5, 5], rotation = [0.7, 0.6, 0] },
  { position = [0, 8, 2], size = [5, 4, 0.01], rotation = [0, 0.3, 0.1] },
  # Stairs.
  { min = [-6, -4, 0], max = [-3, -1, 0.3] }, { min = [-6, -4, 0], max = [-3.4, -1, 0.6] },
  { min = [-6, -4, 0], max = [-3.8, -1, 0.9] },
]
ramps = [
  { position = [2, -8, 1], size = [6, 3, 2], yaw = 0.3 },
  { position = [-7, -8, 1.5], size = [1.5, 4, 3] }, { position = [-8.5, -8, 1.5], size = [1.5, 4, 3], yaw = 3.14159 },
]
[levels.roof]
boxes = [{ min = [-90, -90, 9], max = [90, 90, 10] }]
)";

Result<GameConfig> load_with_mesh(const std::string& text, const std::string& obj) {
  return load_game("game/game.toml", [&](const std::string& path) -> Result<std::string> {
    if (path == "game/game.toml") return text;
    if (path == "game/m.obj") return obj;
    return Error{ErrorCode::bad_file, "No such file"};
  });
}

void Yard::start(const std::string& more) {
  game = *load_with_mesh(kGame + more);
  rig.emplace(schema, game);
}

Player Yard::add_player() {
  const Player player = *world().add_player("somebody");
  rig->step(2);
  return player;
}

}  // namespace tidepool::testing
