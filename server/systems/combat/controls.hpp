// The movement and shooting rules: what a player's inputs do to its pawn, whoever gave it that pawn.
#pragma once

#include "server/systems/combat/projectiles.hpp"
#include "server/systems/combat/strides.hpp"

namespace tidepool::detail {

/// Adds the stock rules to what the schema has declared.
void describe_controls(const CombatConfig& config, ControlsDesc& controls);

class StockControls {
 public:
  StockControls(SpatialIndex& index, const CombatConfig& config, Vitals& vitals, Projectiles& projectiles);

  /// First in a tick, and last: as `Strides::finish` and `review`, for every player's pawn.
  void finish_steps() { for_each_walker(&Strides::finish); }
  void review_steps() { for_each_walker(&Strides::review); }
  void tick();
  /// Stops a pawn that its player has let go of.
  void release(Life& pawn);

 private:
  struct Weapon {
    Tick next_shot = 0;
    Tick reloaded_at = 0;  ///< Zero unless it is empty.
  };

  [[nodiscard]] const Column* find_member(const std::string& input, const std::string& member) const;
  /// Empty if the player has been silent for too long.
  [[nodiscard]] Value read(const Life& player, const Column* member) const;
  void for_each_walker(void (Strides::*call)(Life&));
  void walk(const Life& player, Life& pawn);
  /// Refills `ammo` when its time has come. False if there is none to shoot.
  bool load(Life& pawn, const Column& ammo);
  void shoot(const Life& player, Life& pawn);

  WorldState& world_;
  const Level& level_;
  const CombatConfig& config_;
  Vitals& vitals_;
  Projectiles& projectiles_;
  Tick hold_ticks_;
  const Column* x_ = nullptr;
  const Column* y_ = nullptr;
  const Column* aim_ = nullptr;
  const Column* jump_ = nullptr;
  const Column* fire_ = nullptr;
  ActorPool* shots_ = nullptr;
  PerLife<Weapon> weapons_;
  Strides strides_;
};

}  // namespace tidepool::detail
