// The pawns and respawn rules: who gets a pawn, when and where.
#pragma once

#include "gameplay/combat/health_system.hpp"
#include "gameplay/combat/spawn_places.hpp"

namespace tidepool::detail {

class StockPawns {
 public:
  StockPawns(SpatialIndex& index, const CombatConfig& config, HealthSystem& health_system, CombatEvents& events);

  void tick();
  /// As in `Combat`.
  Result<Actor> spawn(Entity& player);
  void set_spectating(const Entity& player, bool spectating) { statuses_[player].spectating = spectating; }
  void on_possessed(const Entity& player, bool has_pawn);
  void on_entered(const Entity& player) { statuses_[player].entered = true; }
  /// Resets each player's status, except for whether it is spectating.
  void end_match();

 private:
  struct PawnStatus {
    Tick next_pawn = 0;
    bool entered = false;
    bool had_pawn = false;
    bool spectating = false;
  };

  [[nodiscard]] Team smallest_team() const;

  WorldState& world_;
  const CombatConfig& config_;
  HealthSystem& health_system_;
  CombatEvents& events_;
  ActorPool* pool_ = nullptr;  ///< Null without the rule.
  PerEntity<PawnStatus> statuses_;
  SpawnPlaces places_;
};

}  // namespace tidepool::detail
