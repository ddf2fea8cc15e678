// Fires projectiles, and sweeps each tick's move to find what they hit. The world moves them by their velocities.
#pragma once

#include "common/sim/stepper.hpp"
#include "gameplay/combat/health_system.hpp"
#include "server/query/spatial_index.hpp"

namespace tidepool::detail {

/// Metres a second.
inline constexpr float kMaxCombatSpeed = 1e6F;

class Projectiles {
 public:
  Projectiles(SpatialIndex& index, const CombatConfig& config, HealthSystem& health_system, CombatEvents& events);

  [[nodiscard]] bool has(const ActorPool* pool) const {
    return pool != nullptr && kind_of(pool->archetype()) != nullptr;
  }
  /// As in `Combat`.
  Result<Actor> fire(Entity& shooter, ActorPool* pool, const FireOptions& options);
  /// Fires a shot that is already aimed, so `options` gives only `damage` and `as_seen`. The projectile and its
  /// muzzle effect get `key`, if the shooter's client has predicted them.
  Result<Actor> fire(Entity& shooter, const Launch& launch, const FireOptions& options, Word key = 0);
  /// Called for every activated actor. Gives a projectile its initial velocity and state.
  void launch(Entity& actor);
  /// Sweeps each projectile's move. Call it after the world has moved them, and before anything else can.
  void tick();
  /// Called for every deactivated actor. Queues the blast of a projectile that has expired.
  void on_deactivated(Entity& actor);
  /// Sets off the blasts of those whose lifespan has ended. False if there were none.
  bool explode_expired();

 private:
  struct Kind {
    const ProjectileConfig* config;
    ActorPool* pool;
    LayerSet hits;
    ActorPool* muzzle_effect;
    ActorPool* hit_effect;
  };
  struct ProjectileState {
    Instigator by{};
    int damage = 0;
    Vec3 from{};  ///< Where its next step begins.
    /// The shooter's middle, until the first step. What is between that and the muzzle is in the way too.
    std::optional<Vec3> shooter_centre{};
    double lag = 0;     ///< Ticks. It meets actors where they were this long ago.
    PlayerId viewer{};  ///< The player for whom it is lag-compensated.
    bool instigator_pending =
        false;  ///< Whoever activated it may still give it an owner or a team, until its first step.
  };

  [[nodiscard]] const Kind* kind_of(const Archetype& pool) const {
    return pool.number < by_number_.size() ? by_number_[pool.number] : nullptr;
  }
  [[nodiscard]] Vec3 apply_spread(Vec3 way, float spread);
  [[nodiscard]] bool can_hit(const Entity& projectile, const Entity& target) const;
  /// Whether the level keeps a blast from both the middle and the top of `target`, where `sight` has it.
  [[nodiscard]] bool sheltered(const Entity& target, Vec3 blast, const std::optional<Sight>& sight) const;
  /// The projectile's state. If it has no instigator yet, its owner's pawn becomes that.
  ProjectileState& settle_instigator(const Entity& projectile);
  [[nodiscard]] QueryFilter filter_for(const Kind& kind, const Entity& projectile) const;
  /// Damages every actor within the blast radius, except `struck`.
  void blast(const Kind& kind, const Entity& projectile, const Entity* struck);
  void step(const Kind& kind, Entity& projectile, float dt);
  void resolve_contact(const Kind& kind, Entity& projectile, const Contact& contact);

  WorldState& world_;
  SpatialIndex& index_;
  Queries& queries_;
  const Level& level_;
  HealthSystem& health_system_;
  CombatEvents& events_;
  std::vector<Kind> kinds_;
  std::vector<const Kind*> by_number_;
  PerEntity<ProjectileState> states_;
  Ring<WorldState::EntityRef> expired_;
};

}  // namespace tidepool::detail
