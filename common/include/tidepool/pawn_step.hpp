// What a game's movement function works on. The server runs the function once for each input, and the pawn's own
// client runs it ahead of the server, and again after each correction.
#pragma once

#include <functional>

#include "tidepool/members.hpp"

namespace tidepool {

namespace detail {
struct StepContext;
}

/// Exact, on both sides.
struct PawnState {
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};  ///< Metres a second. Only the movement function moves a pawn by it.
  bool grounded = false;
  bool operator==(const PawnState&) const = default;
};

/// One tick of one pawn. The function must depend on this and its input alone, and change nothing else.
/// Afterwards the position is held to the world's bounds, and whatever is not finite is put back as it was.
/// The server logs that, and each call below that fails, once for each declaration.
class PawnStep : public PawnState {
 public:
  /// The most that one step may activate from one pool.
  static constexpr std::uint32_t kMaxActivations = 32;

  PawnStep(const PawnState& state, detail::StepContext& context) : PawnState(state), context_(context) {}

  /// Seconds in a tick.
  [[nodiscard]] float dt() const;
  /// Null in an open field.
  [[nodiscard]] const LevelGeometry* geometry() const;
  [[nodiscard]] const Manifest& manifest() const;
  [[nodiscard]] const PoolDesc& pool() const;
  /// As `Combat` has them on the server.
  [[nodiscard]] bool alive() const;
  [[nodiscard]] float speed_factor() const;
  /// Whether the server's rules have set `velocity` since the last step.
  [[nodiscard]] bool pushed() const;
  /// Whether the player has fallen silent. The input then has its initial values, but for angles, which stay.
  [[nodiscard]] bool idle() const;

  /// Moves by `step_movement`, with the pool's shape, the world's bounds and `speed_factor` put into `settings`.
  void walk(const MoveInput& input, MoveSettings settings = {});
  /// Adds to `position`, through anything. Unlike `+=`, it loses no small steps to rounding far from the origin.
  void move_by(Vec3 way);
  /// Nobody draws it on the way. False, with no move, if `to` is outside the world's bounds.
  bool teleport(Vec3 to);

  /// A client knows exactly the fields that `MovementOptions` lists. Any other is as its mirror has it.
  template <class T>
  [[nodiscard]] T get(Field<T> field) const {
    return detail::from_value<T>(read(field.key()));
  }
  /// False, with nothing written, if `MovementOptions` does not list the field, or the value is out of range and the
  /// field does not saturate.
  template <class T>
  bool set(Field<T> field, const std::type_identity_t<T>& value) {
    return write(field.key(), detail::to_value(value));
  }

  /// Activates an actor that the player owns, once the step is over. Its own client shows it at once, as a
  /// `Prediction`. False unless `MovementOptions` lists the pool, or beyond `kMaxActivations`.
  bool activate(PoolId pool, const Transform& transform, Vec3 launch_velocity = {});

 private:
  [[nodiscard]] Value read(std::uint64_t key) const;
  bool write(std::uint64_t key, const Value& value);

  detail::StepContext& context_;
};

/// Any field of actors, whatever its type.
struct FieldId {
  template <class T>
  constexpr FieldId(Field<T> field) : key(field.key()) {}
  std::uint64_t key;
};

struct MovementOptions {
  /// The pawn's fields that the function writes, or must read exactly: at most 15, and none of text, bytes or tags.
  std::vector<FieldId> fields{};
  std::vector<PoolId> activates{};  ///< At most 30 pools.
};

/// A movement function for an input that is known only by its name.
using StepFunction = std::function<void(PawnStep&, const Message& input)>;

}  // namespace tidepool
