// A game with a movement function of its own, for a client that writes the same in C.
#include "tidepool/launcher.hpp"

namespace {

struct Dash {
  float x = 0;
  bool dash = false;
};

class DashRules : public tp::Rules {
 public:
  DashRules() {
    const auto step = [stamina = stamina_, dust = dust_](tp::PawnStep& pawn, const Dash& input) {
      pawn.walk({input.x, 0}, {.speed = 4});
      if (!input.dash || pawn.get(stamina) == 0) return;
      pawn.set(stamina, pawn.get(stamina) - 1);
      pawn.activate(dust, {pawn.position});
      pawn.teleport(pawn.position + tp::Vec3{0, 2, 0});
    };
    schema_.movement(move_, {.fields = {stamina_}, .activates = {dust_}}, step);
  }

  [[nodiscard]] tp::Schema schema() const override { return schema_; }
  void on_enter(tp::World& world, tp::Player player) override { player.possess(*world.activate(runner_)); }

 private:
  tp::Schema schema_;
  tp::PoolId runner_ = schema_.pool("Runner", {.size = 4, .shape = {.radius = 0.5}});
  tp::PoolId dust_ = schema_.pool("Dust", {.size = 8, .lifespan = 60});
  tp::Field<int> stamina_ = schema_.field<int>(runner_, "stamina", {.max = 3, .initial = 3});
  tp::Input<Dash> move_ = schema_.input<Dash>("move", {{&Dash::x, "x"}, {&Dash::dash, "dash"}});
};

}  // namespace

int main(int argc, char** argv) { return tp::run_server<DashRules>(argc, argv); }
