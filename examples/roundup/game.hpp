// What the server and its clients agree on.
#pragma once

#include "tidepool/schema.hpp"

struct Run {
  float x = 0, y = 0;
};

struct Bark {};

// One sheep that is in, and who drove it there.
struct Catch {
  tp::PlayerId dog;
  tp::Timestamp when;
};

struct Game {
  tp::Schema schema;
  // With no options, these bind to what game.toml declares.
  tp::PoolId dog = schema.pool("Dog"), sheep = schema.pool("Sheep"), pen = schema.pool("Pen");

  // These are declared here.
  tp::Field<float> fear = schema.field<float>(sheep, "fear", {.min = 0, .max = 1, .precision = 0.05, .saturate = true});
  tp::Field<tp::PlayerId> driver = schema.field<tp::PlayerId>(sheep, "driver", {.initial = tp::PlayerId()});
  tp::PlayerField<int> penned = schema.player_field<int>("penned", {.max = 100'000, .saturate = true});
  tp::Members<Catch> members{{&Catch::dog, "dog"}, {&Catch::when, "when"}};
  tp::WorldList<Catch> latest = schema.world_list<Catch>("latest", members, {.max = 5});
  tp::ServerEvent<Catch> caught = schema.server_event<Catch>("caught", members, {.reliable = true});
  tp::ClientEvent<Bark> bark = schema.client_event<Bark>("bark", {}, {.rate = 1});
  tp::Input<Run> run = schema.input<Run>("run", {{&Run::x, "x", {.min = -1, .max = 1, .precision = 0.01}},
                                                 {&Run::y, "y", {.min = -1, .max = 1, .precision = 0.01}}});
};

inline constexpr tp::Cause kPenned = tp::game_cause(0);
