// A server with no clients whose level is boxes on a floor, and checks that use neither its geometry nor its navigator.
#pragma once

#include "tests/systems/ai/ai_game.hpp"
#include "tidepool/levels.hpp"

namespace tidepool::testing {

class Maze : public AiGame {
 protected:
  static constexpr PoolId kQuarry{"Quarry"};
  static constexpr float kWaist = 0.9F;

  /// Open toward -X, with its back at X = 5.
  inline static const std::vector<Bounds> kU{
      {{5, -6, 0}, {5.2F, 6, 3}}, {{-3, 5.8F, 0}, {5.2F, 6, 3}}, {{-3, -6, 0}, {5.2F, -5.8F, 3}}};

  /// A floor of 40 by 40 m at Z = 0.
  static LevelConfig level_of(const std::vector<Bounds>& walls, const std::string& name = "Maze") {
    LevelConfig level{.name = name};
    add_box(level.mesh, {0, 0, -0.5F}, {40, 40, 1});
    for (const auto& [low, high] : walls) add_box(level.mesh, (low + high) * 0.5F, high - low);
    return level;
  }
  /// `rest` follows `[trees.T]`, the tree of each Bot.
  std::string try_play(const std::vector<LevelConfig>& levels, const std::string& rest) {
    auto game = load_ai_game(
        "stock.damage = true\n"
        "pools.Bot = { kind = 'ai', size = 100, tree = 'T', shape = { radius = 0.4, height = 1.8 } }\n"
        "[pools.Quarry]\nsize = 4\nshape = { radius = 0.4, height = 1.8 }\n"
        "fields.health = { type = 'int', max = 1000, initial = 1000 }\n[trees.T]\n" +
        rest);
    if (!game) return game.error().message;
    game->levels = levels;
    return try_start(*game);
  }
  void play(const std::vector<LevelConfig>& levels, const std::string& rest) {
    if (const std::string error = try_play(levels, rest); !error.empty()) detail::fail(error);
  }
  Actor stand(PoolId pool, float x, float y) { return activate(pool, {x, y, kWaist}); }
  Actor send(const Actor& quarry, float x, float y) {
    const Actor bot = stand(kBot, x, y);
    ai().blackboard(bot.id()).set(kTarget, quarry.id());
    return bot;
  }
  std::vector<Vec3> places() {
    std::vector<Vec3> all;
    for (const Actor bot : world().actors(kBot)) all.push_back(bot.position());
    return all;
  }

  static bool crosses(const Bounds& box, Vec3 from, Vec3 to) {
    float enters = 0, leaves = 1;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      const float way = to.*axis == from.*axis ? 1e-20F : to.*axis - from.*axis;
      const float one = (box.min.*axis - from.*axis) / way, other = (box.max.*axis - from.*axis) / way;
      enters = std::max(enters, std::min(one, other));
      leaves = std::min(leaves, std::max(one, other));
    }
    return enters <= leaves;
  }
  /// Steps, and gives how many moves of a Bot touched a wall. No Bot may come or go meanwhile.
  int trespasses(const std::vector<Bounds>& walls, int ticks) {
    int count = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      const std::vector<Vec3> before = places();
      step();
      const std::vector<Vec3> after = places();
      for (std::size_t i = 0; i < before.size(); ++i) {
        for (const Bounds& wall : walls) count += crosses(wall, before[i], after[i]) ? 1 : 0;
      }
    }
    return count;
  }
};

}  // namespace tidepool::testing
