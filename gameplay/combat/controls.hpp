// What a player's inputs do to its pawn, whoever gave it that pawn: the movement rule or function, and shooting.
#pragma once

#include "common/sim/stepper.hpp"
#include "gameplay/combat/projectiles.hpp"

namespace tidepool::detail {

/// Adds the stock rules to what the schema has declared.
void describe_controls(const CombatConfig& config, ControlsDesc& controls);

class Controls : private StepLog {
 public:
  Controls(SpatialIndex& index, const CombatConfig& config, const Schema& schema, HealthSystem& health_system,
           Projectiles& projectiles);

  /// One step for each pawn whose input has come, or that can wait for it no longer, and for each that has been let go
  /// of and is not yet at rest.
  void tick();
  /// Either may be null.
  void change_pawn(Entity* was, Entity* now);
  /// The pawn as its next step will find it. Lasts until the next call.
  const PawnSnapshot& snapshot(const Entity& pawn);

 private:
  /// A pawn that has been let go of. It takes idle steps until it has landed.
  struct Released {
    ActorId id{};
    int still_steps = 0;
  };

  void on_rejected(std::uint64_t key, std::string message) override { world_.reject(key, std::move(message)); }
  void on_clamped() override { ++world_.stats().clamped_writes; }

  /// One step. False once it is an actor like any other.
  bool settle(Released& released);
  /// Puts back what a step has made of the snapshot.
  void store(Entity& pawn, bool moved);
  void launch(Entity& player, Entity& pawn, const Launch& launch, const Archetype& input, Word key);
  void step(Entity& player, Entity& pawn);
  /// For a shooting rule with an input of its own.
  void shoot(Entity& player, Entity& pawn);

  WorldState& world_;
  const Level& level_;
  const CombatConfig& config_;
  HealthSystem& health_system_;
  Projectiles& projectiles_;
  Stepper stepper_;
  const Archetype* trigger_ = nullptr;  ///< That input.
  PerEntity<PawnFacts> left_;           ///< By each pawn's last step.
  std::vector<Released> released_;
  PawnSnapshot snapshot_;
};

}  // namespace tidepool::detail
