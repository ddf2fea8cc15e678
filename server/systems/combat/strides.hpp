// Stock movement on the server. A step is worked out in one tick and given to the pawn as a velocity, by which the
// world moves it at the start of the next. Then the pawn is put exactly where the step ends.
#pragma once

#include "server/systems/combat/level.hpp"
#include "server/systems/combat/per_life.hpp"
#include "tidepool/combat_config.hpp"

namespace tidepool::detail {

class Strides {
 public:
  Strides(WorldState& world, const Level& level, const CombatConfig& config);

  /// Works out the pawn's next step.
  void plan(Life& pawn, const MoveInput& input, float speed_factor);
  /// At the end of a tick: works the step out again if the game has since moved the pawn or set its velocity.
  void review(Life& pawn);
  /// After the world has moved it.
  void finish(Life& pawn);
  /// For a pawn that walks no more.
  void stop(Life& pawn);

 private:
  struct Stride {
    Vec3 from{};
    Vec3 velocity{};  ///< As the pawn was given it.
    MoveState end{};
    bool under_way = false;
  };

  [[nodiscard]] MoveSettings settings_for(const Life& pawn) const;
  /// `state`, with the vertical speed that the game has given the pawn, if it has.
  [[nodiscard]] MoveState state_at(const Life& pawn, Vec3 position) const;
  void begin(Life& pawn, const MoveState& state, const MoveInput& input, const MoveSettings& settings);
  /// A step by the pawn's own velocity.
  void coast(Life& pawn, Vec3 from);

  WorldState& world_;
  const Level& level_;
  const CombatConfig& config_;
  PerLife<Stride> strides_;
};

}  // namespace tidepool::detail
