#include "tidepool/soak.hpp"

#include "game.hpp"

struct Rules : tp::Rules {
  Game game;
  tp::Schema schema() const override { return game.schema; }
  void on_enter(tp::World& world, tp::Player player) override {
    if (auto pawn = world.activate(game.pawn)) player.possess(*pawn);
  }
};

int main(int argc, char** argv) {
  // Without a script, bots fill every input at random.
  const auto patrol = [game = Game(), ticks = 0](tp::Client& client, tp::Random& random) mutable {
    (void)client.control(game.move, {.x = ++ticks % 60 < 30 ? 1.0F : -1.0F, .fire = random.chance(0.1)});
  };
  return tp::run_soak<Rules>(argc, argv, {.script = patrol});
}
