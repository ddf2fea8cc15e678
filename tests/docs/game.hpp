#pragma once

#include "tidepool/schema.hpp"

struct Move {
  float x = 0, y = 0;
  bool fire = false;
};

// Shared by server and client.
struct Game {
  tp::Schema schema;
  tp::PoolId pawn = schema.pool("Pawn", {.asset = "/Game/Pawn", .size = 64});
  tp::PoolId bullet = schema.pool("Bullet", {.size = 256, .lifespan = 3});
  tp::Field<int> health = schema.field<int>(pawn, "health", {.max = 100, .initial = 100});
  tp::Field<int> ammo = schema.field<int>(pawn, "ammo", {.max = 30, .initial = 30, .owner_only = true});
  tp::Input<Move> move = schema.input<Move>("move", {{&Move::x, "x", {.min = -1, .max = 1, .precision = 0.01}},
                                                     {&Move::y, "y", {.min = -1, .max = 1, .precision = 0.01}},
                                                     {&Move::fire, "fire"}});
};
