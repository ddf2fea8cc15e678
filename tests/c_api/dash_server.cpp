// A game with predicted steps of its own, for a client that writes the same in C.
#include "tidepool/launcher.hpp"

namespace {

struct Dash {
  float x = 0;
  bool dash = false;
};

struct Ping {
  float distance = 0;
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
    schema_.step(
        "sonar", move_, {.moves = false}, [ping = ping_, range = range_](tp::PawnStep& pawn, const Dash& input) {
          if (!input.dash || pawn.counters()[0] != 0) return;
          pawn.counters()[0] = 1;
          pawn.counters()[1] =
              static_cast<std::uint32_t>(pawn.tick()) + static_cast<std::uint32_t>(pawn.random().between(0, 1e6F));
          const tp::Vec3 from = pawn.socket("").position;
          pawn.raise(ping, {pawn.ray(from, {from.x, from.y, pawn.get(range) * tp::exact::cos(0)})->distance});
        });
  }

  [[nodiscard]] tp::Schema schema() const override { return schema_; }
  void on_enter(tp::World& world, tp::Player player) override { player.possess(*world.activate(runner_)); }

 private:
  tp::Schema schema_;
  tp::PoolId runner_ = schema_.pool("Runner", {.size = 4, .shape = {.radius = 0.5}});
  tp::PoolId dust_ = schema_.pool("Dust", {.size = 8, .lifespan = 60});
  tp::Field<int> stamina_ = schema_.field<int>(runner_, "stamina", {.max = 3, .initial = 3});
  tp::WorldField<float> range_ = schema_.world_field<float>("range", {.initial = 2000});
  tp::ServerEvent<Ping> ping_ = schema_.server_event<Ping>("ping", {{&Ping::distance, "distance"}});
  tp::Input<Dash> move_ = schema_.input<Dash>("move", {{&Dash::x, "x"}, {&Dash::dash, "dash"}});
};

}  // namespace

int main(int argc, char** argv) { return tp::run_server<DashRules>(argc, argv); }
