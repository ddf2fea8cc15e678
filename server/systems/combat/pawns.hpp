// The pawns and respawn rules: who gets a pawn, when and where.
#pragma once

#include "server/systems/combat/spatial_index.hpp"
#include "server/systems/combat/vitals.hpp"

namespace tidepool::detail {

class StockPawns {
 public:
  StockPawns(SpatialIndex& index, const CombatConfig& config, Vitals& vitals, CombatNews& news);

  void tick();
  /// As in `Combat`.
  Result<Actor> spawn(Life& player);
  void set_spectating(const Life& player, bool spectating) { standings_[player].spectating = spectating; }
  void on_possessed(const Life& player, bool has_pawn);

 private:
  struct Standing {
    Tick next_pawn = 0;
    bool had_pawn = false;
    bool spectating = false;
  };

  [[nodiscard]] Team smallest_team() const;
  [[nodiscard]] Transform draw_place(const PawnsRule::SpawnPoint* point);
  [[nodiscard]] Transform choose_place(Team team);

  WorldState& world_;
  SpatialIndex& index_;
  const CombatConfig& config_;
  Vitals& vitals_;
  CombatNews& news_;
  ActorPool* pool_ = nullptr;  ///< Null without the rule.
  PerLife<Standing> standings_;
  std::vector<const PawnsRule::SpawnPoint*> candidates_;
};

}  // namespace tidepool::detail
