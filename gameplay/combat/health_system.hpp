// The damage, death and score rules.
#pragma once

#include "gameplay/combat/combat_events.hpp"
#include "server/world/per_entity.hpp"
#include "tidepool/combat_config.hpp"

namespace tidepool::detail {

inline bool are_friends(const Instigator& one, const Entity& other) {
  return (one.team != 0 && one.team == other.team()) || (one.player && one.player == other.owner);
}

class HealthSystem {
 public:
  /// The world reports each change of health to `watcher`, which must pass it on to `on_health`.
  HealthSystem(WorldState& world, WorldSystem& watcher, const CombatConfig& config, CombatEvents& events);

  void refresh_pools();
  /// Deactivates the corpses whose death delay has passed.
  void tick();
  /// Called when the actor's health field changes, by any means.
  void on_health(const Entity& actor);
  /// Kills those whose health the game has set to zero. False if there were none.
  bool kill_zeroed();
  /// Forgets the corpses of the match.
  void end_match();
  void clear_scores();

  /// Null if it cannot be hurt.
  [[nodiscard]] const Column* health_column(const Entity& actor) const { return pools_[actor.id.pool_number()].health; }
  [[nodiscard]] bool alive(const Entity& actor) const;
  /// Whether `actor` takes no damage from `by`, because they are friends and friendly fire is off.
  [[nodiscard]] bool spares(const Instigator& by, const Entity& actor) const;

  /// Each as in `Combat`. `actor` must be active, except in `damage`.
  int damage(Entity& actor, int amount, const DamageOptions& options);
  int heal(Entity& actor, int amount);
  bool kill(Entity& actor, const DamageOptions& options);
  void protect(const Entity& actor, double seconds);
  Subscription add_adjuster(std::function<void(Damage&)> callback);

  [[nodiscard]] float speed_factor(const Entity& actor) const { return states_.peek(actor).speed_factor; }
  void set_speed_factor(const Entity& actor, float factor) { states_[actor].speed_factor = factor; }

 private:
  struct HealthState {
    Tick protected_until = 0;
    float speed_factor = 1;
    bool dead = false;
    bool zeroed = false;  ///< It is in `zeroed_`.
  };
  struct PoolHealth {
    const Column* health = nullptr;
    int points = 0;
  };
  struct Corpse {
    ActorId id{};
    Tick until = 0;
  };

  [[nodiscard]] PoolId pool_of(ActorId id) const;
  int award(const Entity& victim, const Instigator& by);

  WorldState& world_;
  WorldSystem& watcher_;
  const CombatConfig& config_;
  CombatEvents& events_;
  const Column* score_ = nullptr;
  ActorPool* death_effect_ = nullptr;
  std::vector<PoolHealth> pools_;  ///< By number.
  PerEntity<HealthState> states_;
  Ring<Corpse> corpses_;  ///< All have the same delay, so the first is the next to be deactivated.
  std::vector<ActorId> zeroed_;
  Listeners<Damage*> adjusters_;
  bool adjusting_ = false;
};

}  // namespace tidepool::detail
