// The handles of what game.toml declares. They bind by name and type, so ranges and initial values stay in the file.
#pragma once

#include <array>

#include "tidepool/schema.hpp"

namespace arena {

enum class MatchState : std::uint8_t { playing, intermission };
enum class BuffKind : std::uint8_t { haste, shield, rage };
/// The game file names its values.
enum class Outfit : std::uint8_t {};

struct Buff {
  BuffKind kind = BuffKind::haste;
  float factor = 1;
  tp::Timestamp ends{};
  tp::ActorId aura{};
};

struct ScoreRow {
  tp::PlayerId player{};
  int score = 0;
  int kills = 0;
  int deaths = 0;
};

struct Kill {
  tp::PlayerId killer{};          ///< Null for an enemy.
  tp::PlayerId victim{};          ///< Null for an enemy.
  std::uint64_t victim_pool = 0;  ///< The key of its `PoolId`.
  int points = 0;
};

struct Wear {
  Outfit outfit{};
};

/// The pools of one kind of buff.
struct BuffPools {
  BuffPools(tp::Schema& schema, BuffKind of, const std::string& name)
      : kind(of),
        pickup(schema.pool(name + "Pickup")),
        aura(schema.pool(name + "Aura")),
        factor(schema.field<float>(pickup, "factor")) {}

  BuffKind kind;
  tp::PoolId pickup;
  tp::PoolId aura;
  tp::Field<float> factor;
};

// An enum whose values must match a C++ enum is declared in full.
struct Game {
  tp::Schema schema;
  tp::PoolId pawn = schema.pool("Pawn");

  std::array<BuffPools, 3> buff_pools{
      {{schema, BuffKind::haste, "Haste"}, {schema, BuffKind::shield, "Shield"}, {schema, BuffKind::rage, "Rage"}}};
  tp::List<Buff> buffs = schema.list<Buff>(pawn, "buffs",
                                           {{&Buff::kind, "kind", {.values = {"haste", "shield", "rage"}}},
                                            {&Buff::factor, "factor"},
                                            {&Buff::ends, "ends"},
                                            {&Buff::aura, "aura"}});

  tp::ClientEvent<Wear> wear = schema.client_event<Wear>("wear", {{&Wear::outfit, "outfit"}});

  tp::WorldField<MatchState> match_state =
      schema.world_field<MatchState>("match_state", {.values = {"playing", "intermission"}});
  tp::WorldField<int> time_left = schema.world_field<int>("time_left");
  tp::WorldField<tp::PlayerId> winner = schema.world_field<tp::PlayerId>("winner");

  tp::PlayerField<int> score = schema.player_field<int>("score");
  tp::WorldList<ScoreRow> scoreboard = schema.world_list<ScoreRow>("scoreboard", {{&ScoreRow::player, "player"},
                                                                                  {&ScoreRow::score, "score"},
                                                                                  {&ScoreRow::kills, "kills"},
                                                                                  {&ScoreRow::deaths, "deaths"}});
  tp::ServerEvent<Kill> kill = schema.server_event<Kill>("kill", {{&Kill::killer, "killer"},
                                                                  {&Kill::victim, "victim"},
                                                                  {&Kill::victim_pool, "victim_pool"},
                                                                  {&Kill::points, "points"}});
};

}  // namespace arena
