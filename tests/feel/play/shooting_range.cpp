#include "tests/feel/play/shooting_range.hpp"

namespace tidepool::testing {

const std::string ShootingRange::kStock = R"(
[stock.movement]
jump = "jump"
[stock.shooting]
socket = "gun"
ammo = "ammo"
reload = 1
)";

const std::string ShootingRange::kYard = R"(
[levels.Yard]
boxes = [{ min = [-40, -40, -2], max = [40, 40, -1] }, { min = [10, -5, -1], max = [11, 5, 3] }]
)";

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(std::ceil(fraction * static_cast<double>(values.size()))) - 1);
}

GameConfig ShootingRange::game(const std::string& more) {
  const std::string text = R"(
[world]
bounds = { min = [-400, -400, -20], max = [400, 400, 20] }
[inputs.move]
x = { type = "float", min = -1, max = 1, precision = 0.01, saturate = true }
y = { type = "float", min = -1, max = 1, precision = 0.01, saturate = true }
aim = { type = "angle", precision = 0.001 }
fire = "bool"
jump = "bool"
[pools.Pawn]
asset = "pawn"
size = 8
shape = { radius = 0.5, height = 2 }
sockets.gun = { position = [0.5, 0, 0] }
fields.ammo = { type = "int", max = 99, initial = 12, owner_only = true }
[pools.Enemy]
size = 64
shape = { radius = 0.4, height = 2 }
fields.health = { type = "int", max = 1000000, initial = 1000000 }
[pools.Bullet]
asset = "bullet"
size = 64
lifespan = 1.5
projectile = { speed = 40, damage = 1, hits = ["Enemy"], muzzle_effect = "Flash", hit_effect = "Spark" }
[pools.Flash]
kind = "effect"
asset = "flash"
size = 16
lifespan = 0.1
[pools.Spark]
kind = "effect"
size = 16
lifespan = 0.3
[stock.damage]
[stock.pawns]
spawn_points = [{ position = [0, 0, 0] }]
)" + more;
  return *load_game("game.toml", [&](const std::string& /*path*/) -> Result<std::string> { return text; });
}

void ShootingRange::start(const GameConfig& config, std::uint64_t seed) {
  rig.emplace(schema, config, seed);
  rig->resumes = true;
}

Seat& ShootingRange::join(const LinkFaults& faults, ClientOptions options) {
  options.delivery = Delivery::on_render_time;
  Seat& seat = rig->join(faults, options);
  watch(1);
  hold(seat, 3, {});
  return seat;
}

void ShootingRange::play(Seat& seat, double seconds, const std::function<Move()>& decide,
                         const std::function<void()>& draw) {
  watch(seconds, [&] {
    ASSERT_TRUE(seat->control(move, decide()));
    if (draw) draw();
  });
}

void ShootingRange::hold(Seat& seat, double seconds, const Move& input, const std::function<void()>& draw) {
  play(
      seat, seconds, [&] { return input; }, draw);
}

}  // namespace tidepool::testing
