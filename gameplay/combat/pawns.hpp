// The pawns and respawn rules: who gets a pawn, when and where.
#pragma once

#include "gameplay/combat/spawn_places.hpp"
#include "gameplay/combat/vitals.hpp"

namespace tidepool::detail {

class StockPawns {
 public:
  StockPawns(SpatialIndex& index, const CombatConfig& config, Vitals& vitals, CombatNews& news);

  void tick();
  /// As in `Combat`.
  Result<Actor> spawn(Life& player);
  void set_spectating(const Life& player, bool spectating) { standings_[player].spectating = spectating; }
  void on_possessed(const Life& player, bool has_pawn);
  void on_entered(const Life& player) { standings_[player].entered = true; }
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
  Vitals& vitals_;
  CombatNews& news_;
  ActorPool* pool_ = nullptr;  ///< Null without the rule.
  PerLife<Standing> standings_;
  SpawnPlaces places_;
};

}  // namespace tidepool::detail
