// One step of a pawn, as the manifest's controls and the game's movement function have it. Both sides run this.
#pragma once

#include "common/pawn/weapon.hpp"
#include "common/wire/input_batch.hpp"

namespace tidepool::detail {

struct StepContext {
  const Catalog& catalog;
  PawnSnapshot& pawn;
  const LevelGeometry* geometry;
  bool idle;
  std::vector<Launch>& launches;

  /// False if there are too many from its pool.
  bool add(Launch launch);
  /// `step_movement`, with the settings as they are given.
  void walk(PawnStep& step, const MoveInput& input, const MoveSettings& settings) const;
};

class Stepper {
 public:
  Stepper(const Catalog& catalog, const Schema& schema);

  /// The kind of input that steps pawns. Null if there is none, or if it takes a function that this side lacks.
  [[nodiscard]] const Archetype* input() const { return input_; }
  /// Whether steps move pawns, besides firing.
  [[nodiscard]] bool moves() const { return controls().custom || controls().movement; }

  /// Gives what the step activates, which lasts until the next. `input` is the player's last if it is `idle`.
  std::span<const Launch> step(PawnSnapshot& pawn, const NumberedInput& input, bool idle,
                               const LevelGeometry* geometry);

 private:
  [[nodiscard]] const ControlsDesc& controls() const { return catalog_.manifest().controls; }
  [[nodiscard]] const Word* resting(const NumberedInput& last);
  void walk(PawnStep& pawn, const StepContext& context, const Message& input) const;
  void settle(PawnState& state, const PawnState& was) const;

  const Catalog& catalog_;
  const Archetype* input_ = nullptr;
  StepFunction custom_;
  std::vector<Word> resting_;
  std::vector<Launch> launches_;
};

}  // namespace tidepool::detail
