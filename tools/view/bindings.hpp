// Which members of a game's inputs the keyboard and the mouse drive.
#pragma once

#include <bitset>

#include "tidepool/manifest.hpp"

namespace tidepool::view {

/// Bool members that have no other use go on the keys 1 to 9.
inline constexpr std::size_t kSpareKeys = 9;

/// What the player is doing, in the world's axes.
struct PlayerIntent {
  Vec3 walk{};    ///< A unit vector, or zero.
  Vec3 target{};  ///< The place under the pointer.
  float aim = 0;  ///< The yaw from the pawn to `target`.
  bool fire = false;
  bool jump = false;
  std::bitset<kSpareKeys> spare{};
};

enum class Role : std::uint8_t { none, walk_x, walk_y, walk, aim, aim_way, target, fire, jump, spare };

struct InputBinding {
  InputDesc input{};
  std::vector<Role> roles{};    ///< One for each member.
  std::size_t first_spare = 0;  ///< The key of its first `Role::spare`, from 0.

  /// Returns a value for each member.
  [[nodiscard]] std::vector<Value> values(const PlayerIntent& intent) const;
};

/// The manifest's stock rules name members first. The others go by name and then by type, and each role is given out
/// once. An input of which no member gets a role is left out, unless it steps the pawn.
std::vector<InputBinding> bind_inputs(const Manifest& manifest);

/// Returns hints such as "WASD walk" and "1 crouch", for the keys that are bound.
std::vector<std::string> key_hints(std::span<const InputBinding> bindings);

/// A member's initial value, or else the one in its range that is nearest to zero.
Value resting_value(const FieldDesc& member);

}  // namespace tidepool::view
