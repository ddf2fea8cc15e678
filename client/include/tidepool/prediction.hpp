// What a client shows ahead of the server: its own pawn, and what that pawn's steps activate.
#pragma once

#include "tidepool/views.hpp"

namespace tidepool {

namespace detail {
struct PawnSnapshot;
}

/// The player's own pawn after the newest input, exact and not smoothed. To draw it, use
/// `ActorView::render_transform`. It lasts until the next poll or input.
class PredictedPawn : public PawnState {
 public:
  explicit PredictedPawn(const detail::PawnSnapshot& snapshot);

  /// A field that is not predicted is as the mirror has it.
  template <class T>
  [[nodiscard]] T get(Field<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
  /// The same by name, for tools. Empty if there is none.
  [[nodiscard]] Value value(std::string_view field) const;

 private:
  [[nodiscard]] Value read(std::uint64_t key) const;

  const detail::PawnSnapshot* snapshot_;
};

/// An actor that the pawn's own step has activated, such as its bullet or muzzle flash. It stands in for the server's
/// from start to end: draw the prediction, and no actor whose `ActorView::prediction` is not null.
struct Prediction {
  PredictionId id{};  ///< They count up.
  PoolId pool{};
  Transform transform{};  ///< Where to draw it now.
  double age = 0;         ///< Seconds.
  ActorId actor{};        ///< The server's, once the mirror has it.
};

}  // namespace tidepool
