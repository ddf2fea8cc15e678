// The player's own pawn, ahead of the server: stepped with each input, and replayed when the server disagrees.
#pragma once

#include <list>

#include "client/mirror/entity_table.hpp"
#include "client/prediction/input_log.hpp"
#include "client/prediction/obstacles.hpp"
#include "client/prediction/smoother.hpp"
#include "common/sim/stepper.hpp"

namespace tidepool::detail {

class PawnPredictor : private StepHost {
 public:
  PawnPredictor(Mirror& mirror, Obstacles& obstacles, const Schema& schema, float snap_distance)
      : mirror_(mirror),
        entities_(mirror.entities()),
        obstacles_(obstacles),
        stepper_(mirror.catalog(), schema, *this),
        snap_distance_(snap_distance) {}
  PawnPredictor(const PawnPredictor&) = delete;
  PawnPredictor& operator=(const PawnPredictor&) = delete;

  /// Null if no input steps a pawn here.
  [[nodiscard]] const Archetype* input() const { return stepper_.command(); }
  /// Null unless a pawn is being predicted.
  [[nodiscard]] const PawnSnapshot* pawn() const { return now_.id ? &now_ : nullptr; }

  /// Starts on this pawn as the mirror has it, unless it is on it already. Null stops.
  void follow(MirrorEntity* pawn, const LevelGeometry* geometry);
  /// For a new command. Gives what its steps did, which lasts until the next call of any kind. Null if none ran.
  const StepOutput* step(LoggedInput& input);
  /// `phase` is as `InputPacer` has it, and `coming` the input that it would send.
  void look_ahead(double phase, const std::vector<Word>& coming);

  /// The server has reached that input, and has the pawn as `truth` if that is not null. True if it was a correction.
  bool take_report(std::uint16_t applied, const PawnSnapshot* truth, Ring<LoggedInput>& inputs);
  /// Each frame, with the share of corrections that is to be left.
  void smooth(float share);

 private:
  /// A pawn that is predicted no more, while it glides from where it was drawn to where any other actor would be.
  struct Released {
    ActorId id{};
    Smoother smoother{};
    Transform drawn{};
  };

  [[nodiscard]] Tick world_tick() const override { return entities_.tick(); }
  [[nodiscard]] const Word* world_row() const override;
  [[nodiscard]] const LevelGeometry* geometry() const override { return geometry_; }
  std::optional<RayHit> ray(ActorId pawn, std::size_t step, Vec3 from, Vec3 to) override {
    return obstacles_.ray(pawn, mirror_.catalog().manifest().steps[step].hits, from, to, geometry_);
  }

  void release(MirrorEntity& pawn);
  /// Takes from the mirror what is not predicted.
  void refresh(PawnSnapshot& pawn);
  const StepOutput* advance(LoggedInput& input);
  void replay(const PawnSnapshot& truth, Ring<LoggedInput>& inputs, std::size_t first);
  /// Where the pawn is drawn before smoothing.
  Transform place();

  Mirror& mirror_;
  EntityTable& entities_;
  Obstacles& obstacles_;
  Stepper stepper_;
  float snap_distance_;
  const LevelGeometry* geometry_ = nullptr;
  PawnSnapshot before_, now_, next_, further_;
  int unconfirmed_ = 0;  ///< Steps that the server has not reached.
  double phase_ = 0;
  NumberedInput coming_;
  Smoother smoother_;
  Transform place_, drawn_;
  std::list<Released> released_;  ///< Lives point at their transforms.
  std::vector<Word> row_;
  BitWriter bits_;
};

}  // namespace tidepool::detail
