// The handles of what game.toml declares. They bind by name and type, so ranges and initial values stay in the file.
#pragma once

#include "tidepool/schema.hpp"

namespace arena {

enum class MatchState : std::uint8_t { playing, intermission };

inline constexpr tp::Cause kKilled = tp::game_cause(0);
inline constexpr tp::Cause kHitActor = tp::game_cause(1);
inline constexpr tp::Cause kHitWall = tp::game_cause(2);

struct Move {
  float x = 0, y = 0;  ///< Along the world's axes. A length of 1 is full speed.
  tp::Angle aim{};
  bool fire = false;
};

/// A pool whose actors can be shot.
struct BodyKind {
  BodyKind(tp::Schema& schema, const std::string& name)
      : pool(schema.pool(name)), health(schema.field<int>(pool, "health")) {}

  tp::PoolId pool;
  tp::Field<int> health;
};

struct BulletKind {
  BulletKind(tp::Schema& schema, const std::string& name)
      : pool(schema.pool(name)),
        damage(schema.field<int>(pool, "damage")),
        shooter(schema.field<tp::ActorId>(pool, "shooter")) {}

  tp::PoolId pool;
  tp::Field<int> damage;
  tp::Field<tp::ActorId> shooter;
};

struct Game {
  tp::Schema schema;
  BodyKind pawn{schema, "Pawn"};
  BodyKind enemy{schema, "Enemy"};
  BulletKind bullet{schema, "Bullet"};
  BulletKind enemy_bullet{schema, "EnemyBullet"};
  tp::Field<int> ammo = schema.field<int>(pawn.pool, "ammo");
  tp::PlayerField<int> score = schema.player_field<int>("score");
  tp::WorldField<int> time_left = schema.world_field<int>("time_left");
  // The values must be `MatchState`'s, so they are declared in full.
  tp::WorldField<MatchState> match_state =
      schema.world_field<MatchState>("match_state", {.names = {"playing", "intermission"}});
  tp::Input<Move> move =
      schema.input<Move>("move", {{&Move::x, "x"}, {&Move::y, "y"}, {&Move::aim, "aim"}, {&Move::fire, "fire"}});
};

}  // namespace arena
