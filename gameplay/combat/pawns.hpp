// The pawns and respawn rules: who gets a pawn, when and where.
#pragma once

#include "gameplay/combat/health_system.hpp"
#include "gameplay/combat/spawn_places.hpp"

namespace tidepool::detail {

class StockPawns {
 public:
  StockPawns(SpatialIndex& index, const CombatConfig& config, HealthSystem& health_system, CombatEvents& news);

  void tick();
  /// As in `Combat`.
  Result<Actor> spawn(Entity& player);
  void set_spectating(const Entity& player, bool spectating) { standings_[player].spectating = spectating; }
  void on_possessed(const Entity& player, bool has_pawn);
  void on_entered(const Entity& player) { standings_[player].entered = true; }
  /// Spectators go on spectating.
  void end_match();

 private:
  struct Standing {
    Tick next_pawn = 0;
    bool entered = false;
    bool had_pawn = false;
    bool spectating = false;
  };

  [[nodiscard]] Team smallest_team() const;

  WorldState& world_;
  const CombatConfig& config_;
  HealthSystem& health_system_;
  CombatEvents& news_;
  ActorPool* pool_ = nullptr;  ///< Null without the rule.
  PerEntity<Standing> standings_;
  SpawnPlaces places_;
};

}  // namespace tidepool::detail
