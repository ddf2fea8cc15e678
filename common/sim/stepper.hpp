// One step of a pawn, as the manifest's controls and the game's movement function have it. Both sides run this.
#pragma once

#include "common/protocol/input_batch.hpp"
#include "common/sim/weapon.hpp"

namespace tidepool::detail {

/// Hears of a step's writes that did not go as written. The server has one, and a client none.
class StepLog {
 public:
  virtual ~StepLog() = default;
  /// Nothing was stored. `key` stands for the declaration, which `message` names.
  virtual void on_rejected(std::uint64_t key, std::string message) = 0;
  virtual void on_clamped() = 0;
};

struct StepContext {
  const Catalog& catalog;
  PawnSnapshot& pawn;
  const LevelGeometry* geometry;
  bool idle;
  std::vector<Launch>& launches;
  StepLog* log;

  /// Tells the log, if there is one, what `message()` gives. Always false.
  template <class Message>
  bool reject(std::uint64_t key, Message message) const {
    if (log != nullptr) log->on_rejected(key, message());
    return false;
  }
  /// False if there are too many from its pool.
  bool add(Launch launch);
  /// `step_movement`, with the settings as they are given.
  void walk(PawnStep& step, const MoveInput& input, const MoveSettings& settings) const;
};

class Stepper {
 public:
  Stepper(const Catalog& catalog, const Schema& schema, StepLog* log = nullptr);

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
  void settle(PawnState& state, const StepContext& context) const;

  const Catalog& catalog_;
  StepLog* log_;
  const Archetype* input_ = nullptr;
  StepFunction custom_;
  std::vector<Word> resting_;
  std::vector<Launch> launches_;
};

}  // namespace tidepool::detail
