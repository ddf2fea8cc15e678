// A shooting range for the tests of lag compensation.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/rig.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {

class ShootingRange : public ::testing::Test {
 protected:
  static constexpr PoolId kTarget{"Target"}, kCart{"Cart"}, kBullet{"Bullet"}, kShell{"Shell"};
  static constexpr float kRadius = 0.5F;
  /// Ticks: half a second, at 30 a second.
  static constexpr int kReach = 15;

  /// `more` is added to the game file.
  void start(const std::string& more = "") {
    const std::string text = R"(
[world]
bounds = { min = [-500, -500, -50], max = [500, 500, 50] }
[pools.Target]
size = 200
shape = { radius = 0.5 }
sockets.hand = { position = [0, 2, 0] }
fields.health = { type = "int", max = 100, initial = 100 }
[pools.Cart]
size = 40
sockets.hand = { position = [3, 0, 0] }
[pools.Bullet]
size = 8
projectile = { speed = 30 }
[pools.Shell]
size = 8
projectile = { speed = 30, blast_radius = 3 }
[stock]
damage = true
)" + more;
    const auto game = load_game("game.toml", [&](const std::string& /*path*/) -> Result<std::string> { return text; });
    if (!game) detail::fail(game.error().message);
    rig.emplace(Schema(), *game);
    player = world().add_player("viewer")->id();
    step(2 * kReach);
  }

  World& world() { return rig->world(); }
  Queries& queries() { return world().queries(); }
  void step(int ticks = 1) { rig->step(ticks); }
  Actor spawn(PoolId pool, Vec3 position, Vec3 velocity = {}) {
    return *world().activate(pool, {.transform = {.position = position}, .velocity = velocity});
  }
  Sight ago(double ticks) { return {player, static_cast<double>(world().tick()) - ticks}; }

  std::optional<Rig> rig;
  PlayerId player;
};

}  // namespace tidepool::testing
