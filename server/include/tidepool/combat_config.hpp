// Projectiles and stock rules, as `game.toml` declares them or a program fills them in. Each member has the name of
// its key. Pools, fields, inputs, sockets and layers go by name, and `resolve` checks all of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tidepool/movement.hpp"

namespace tidepool {

/// Makes every actor of a pool a projectile. One that is activated with no velocity flies the way that it faces.
struct ProjectileConfig {
  std::string pool{};
  float speed = 30;  ///< Metres a second.
  int damage = 10;
  float radius = 0;                 ///< Of the sphere that is swept, in metres.
  float gravity = 0;                ///< Metres a second squared, downward.
  float blast_radius = 0;           ///< What is this near to a hit takes the damage too. Zero is no blast.
  std::vector<std::string> hits{};  ///< Layers. Empty is every layer.
  std::string muzzle_effect{};      ///< An effect pool, or empty.
  std::string hit_effect{};
};

/// Each player gets a pawn when it enters a match.
struct PawnsRule {
  struct SpawnPoint {
    Vec3 position{};   ///< Of the pawn's centre. In a level it may be on the floor: the pawn is lifted to stand there.
    float yaw = 0;     ///< Radians.
    float radius = 0;  ///< It may be anywhere within this many metres, at the same height.
    int team = 0;      ///< Zero is for all.
    std::string level{};  ///< Empty is for every level.
  };

  std::string pool = "Pawn";
  /// A player that has no team joins the smallest of teams 1 to this. Zero leaves teams alone.
  int teams = 0;
  /// Taken at random, and those that nobody stands on first. With none, pawns start anywhere: on top
  /// of the level, or else at height zero.
  std::vector<SpawnPoint> spawn_points{};
};

/// An input walks each player's pawn.
struct MovementRule {
  float speed = 6;  ///< Metres a second.
  std::string input = "move";
  std::string x = "x";  ///< Float members, along the world's axes. A length of 1 or more is full speed.
  std::string y = "y";
  std::string aim = "aim";  ///< An angle member that the pawn faces. If empty, it faces the way that it walks.
  std::string jump{};       ///< A bool member, or empty.

  /// As in `MoveSettings`. They count only in a level that has geometry.
  float gravity = MoveSettings().gravity;
  float jump_height = MoveSettings().jump_height;
  float step_height = MoveSettings().step_height;
  float max_slope = MoveSettings().max_slope;

  /// What the rule gives `step_movement` for a pawn of that shape. One with no radius is `MoveSettings`' own capsule.
  [[nodiscard]] MoveSettings settings(float radius, float height, const Bounds& bounds) const;
};

/// An input fires from each player's pawn.
struct ShootingRule {
  std::string projectile = "Bullet";
  std::string input = "move";
  std::string fire = "fire";  ///< A bool member.
  double cooldown = 0.2;      ///< Seconds from one shot to the next.
  float spread = 0;           ///< As in `FireOptions`.
  std::string socket{};       ///< The pawn's muzzle, or empty.
  std::string ammo{};         ///< An int field of the pawn that each shot takes one from, or empty.
  double reload = 1.5;        ///< Seconds until empty `ammo` has its initial value again. Zero is never.
};

/// Projectiles and `Combat::damage` take health.
struct DamageRule {
  std::string health = "health";  ///< An int field. The actors of every pool that has it can be hurt.
  bool friendly_fire = false;
};

/// An actor whose health is taken is deactivated, with `Cause::killed`. Needs `damage`.
struct DeathRule {
  double delay = 0;      ///< Seconds for which the body lies there first.
  std::string effect{};  ///< An effect pool, or empty.
};

/// A player whose pawn has gone, for any cause, gets another. Needs `pawns`.
struct RespawnRule {
  double delay = 3;       ///< Seconds.
  double protection = 0;  ///< Seconds for which that pawn takes no damage.
};

/// Players get points for kills. Needs `death`.
struct ScoreRule {
  std::string field = "score";  ///< An int field of players.
  int kill = 1;
  int friendly_kill = -1;              ///< For a friend, or itself.
  std::map<std::string, int> pools{};  ///< In place of `kill`, by the victim's pool.
};

struct CombatConfig {
  std::vector<ProjectileConfig> projectiles{};

  /// A rule is on if it is set.
  std::optional<PawnsRule> pawns{};
  std::optional<MovementRule> movement{};
  std::optional<ShootingRule> shooting{};
  std::optional<DamageRule> damage{};
  std::optional<DeathRule> death{};
  std::optional<RespawnRule> respawn{};
  std::optional<ScoreRule> score{};

  /// For error messages: where a key such as `stock.score.field` was written. A program leaves it empty.
  std::map<std::string, std::string> origins{};
};

}  // namespace tidepool
