// Runs the predicted steps of each player's pawn on the server, and carries out what they activate and raise.
#pragma once

#include "common/sim/stepper.hpp"
#include "server/query/spatial_index.hpp"

namespace tidepool::detail {

/// What steps need from the system that knows about death and projectiles.
class StepHooks {
 public:
  virtual ~StepHooks() = default;
  [[nodiscard]] virtual bool alive(const Entity& actor) const = 0;
  [[nodiscard]] virtual float speed_factor(const Entity& actor) const = 0;
  /// Activates a launch from a pool of projectiles. `key` ties it to the client's prediction, or is zero.
  virtual void fire(Entity& pawn, const Launch& launch, const std::optional<Sight>& as_seen, Word key) = 0;
};

class StepSystem : public WorldSystem, private StepHost {
 public:
  StepSystem(SpatialIndex& index, const Schema& schema, StepHooks& hooks);

  /// Makes room for the pawns of that pool, so that their steps allocate nothing.
  void reserve(const Archetype& pawns);
  /// The pawn as its next step will find it. Lasts until the next call.
  const PawnSnapshot& snapshot(const Entity& pawn);

  /// Steps each pawn whose command has come, or that can wait for it no longer, and each released pawn that is still
  /// falling.
  void run_steps() override;
  void on_possessed(Entity& player, Entity* was, Entity* now) override;

 private:
  /// A pawn that its player has let go of. It takes idle steps until it has landed.
  struct Released {
    ActorId id{};
    int still_steps = 0;
  };

  [[nodiscard]] Tick world_tick() const override { return world_.tick(); }
  [[nodiscard]] const Word* world_row() const override { return world_.own_entity().words; }
  [[nodiscard]] const LevelGeometry* geometry() const override { return index_.level().geometry(); }
  std::optional<RayHit> ray(ActorId pawn, std::size_t step, Vec3 from, Vec3 to) override;
  bool has_room(const Archetype& pool, std::uint32_t waiting) override;
  void on_rejected(std::uint64_t key, const std::string& message) override { world_.reject(key, message); }
  void on_clamped() override { ++world_.stats().clamped_writes; }

  /// One idle step. False once it is an actor like any other.
  bool settle(Released& released);
  /// Writes what the steps have made of the snapshot back to the pawn.
  void store(Entity& pawn);
  void launch(Entity& pawn, const Launch& launch, Word key);
  void step(Entity& player, Entity& pawn);

  WorldState& world_;
  SpatialIndex& index_;
  StepHooks& hooks_;
  Stepper stepper_;
  std::vector<LayerSet> hits_;    ///< By step.
  PerEntity<PawnSimState> last_;  ///< As each pawn's last step left it.
  std::vector<Released> released_;
  PawnSnapshot snapshot_;
  std::optional<Sight> sight_;  ///< Of the player whose pawn is stepping.
};

}  // namespace tidepool::detail
