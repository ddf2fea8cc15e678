#include "tidepool/pawn_step.hpp"
#include "tidepool/schema.hpp"

struct Stick {
  float x = 0, y = 0;
  bool dash = false;
};

// Shared by server and client.
struct Dashers {
  tp::Schema schema;
  tp::PoolId pawn = schema.pool("Pawn", {.size = 16});
  tp::PoolId dust = schema.pool("Dust", {.kind = tp::PoolKind::effect, .size = 32, .lifespan = 0.4});
  tp::Field<float> stamina =
      schema.field<float>(pawn, "stamina", {.min = 0, .max = 3, .precision = 0.1, .saturate = true});
  tp::Input<Stick> stick = schema.input<Stick>("stick", {{&Stick::x, "x", {.min = -1, .max = 1, .precision = 0.01}},
                                                         {&Stick::y, "y", {.min = -1, .max = 1, .precision = 0.01}},
                                                         {&Stick::dash, "dash"}});

  Dashers() {
    schema.movement(stick, {.fields = {stamina}, .activates = {dust}},
                    [stamina = stamina, dust = dust](tp::PawnStep& step, const Stick& input) {
                      const bool dashes = input.dash && step.get(stamina) >= 1;
                      step.set(stamina, step.get(stamina) + (dashes ? -1 : step.dt()));
                      if (dashes) step.activate(dust, {.position = step.position});
                      step.walk({.x = input.x, .y = input.y}, {.speed = dashes ? 60.0F : 6.0F});
                    });
  }
};
