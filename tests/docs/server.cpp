#include "game.hpp"
#include "tidepool/launcher.hpp"

struct Rules : tp::Rules {
  Game game;
  tp::Schema schema() const override { return game.schema; }

  void on_enter(tp::World& world, tp::Player player) override {
    if (auto pawn = world.activate(game.pawn)) player.possess(*pawn);
  }

  void on_tick(tp::World& world) override {
    for (auto [player, input] : world.inputs(game.move)) {
      auto pawn = player.pawn();
      if (!pawn) continue;
      const tp::Vec3 step = tp::Vec3{input.x, input.y, 0} * 6 * world.dt();
      pawn->set_position(clamp_to(pawn->position() + step, world.manifest().bounds));
      if (!input.fire || pawn->get(game.ammo) == 0) continue;
      if (world.activate(game.bullet, {.transform = pawn->transform(), .velocity = {40, 0, 0}, .owner = player.id()})) {
        pawn->set(game.ammo, pawn->get(game.ammo) - 1);
      }
    }
  }
};

int main(int argc, char** argv) { return tp::run_server<Rules>(argc, argv); }
