// The typed handles of fields, and the options that declare one.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tidepool/manifest.hpp"

namespace tidepool {

/// What a field or a list belongs to.
enum class Scope : std::uint8_t { actor, player, world };

namespace detail {
inline constexpr PoolId kWorldPool{"$world"};
inline constexpr PoolId kPlayerPool{"$players"};

constexpr std::uint64_t field_key(PoolId pool, std::string_view name, FieldType type) {
  return hash_name(name, pool.key() + static_cast<std::uint64_t>(type));
}
}  // namespace detail

/// A field of type `T`. Where a game has no such field, it reads as `T{}` and cannot be written.
template <class T, Scope S = Scope::actor>
class Field {
 public:
  using Type = T;

  constexpr Field() = default;
  /// By name, unchecked. `Schema::field` gives one that is checked.
  constexpr Field(PoolId pool, std::string_view name) : key_(detail::field_key(pool, name, detail::kTypeOf<T>)) {}

  [[nodiscard]] constexpr std::uint64_t key() const { return key_; }

 private:
  std::uint64_t key_ = 0;
};

template <class T>
using PlayerField = Field<T, Scope::player>;
template <class T>
using WorldField = Field<T, Scope::world>;

/// The built-in fields, for `Client::on_change`. They have their own setters.
constexpr Field<PlayerId> owner_field(PoolId pool) { return {pool, "$owner"}; }
constexpr Field<ActorId> parent_field(PoolId pool) { return {pool, "$parent"}; }
/// The team that an actor has of its own, apart from its owner's. Effects have none.
constexpr Field<Team> team_field(PoolId pool) { return {pool, "$team"}; }
constexpr Field<bool> playing_field(PoolId effect_pool) { return {effect_pool, "$playing"}; }
inline constexpr PlayerField<std::string> kPlayerName{detail::kPlayerPool, "$name"};
inline constexpr PlayerField<Team> kPlayerTeam{detail::kPlayerPool, "$team"};
inline constexpr PlayerField<ActorId> kPlayerPawn{detail::kPlayerPool, "$pawn"};
inline constexpr PlayerField<PlayerId> kPlayerSpectating{detail::kPlayerPool, "$spectating"};
inline constexpr PlayerField<bool> kPlayerAway{detail::kPlayerPool, "$away"};

namespace detail {
/// These raise no change events.
inline constexpr PlayerField<bool> kPlayerIsBot{kPlayerPool, "$bot"};
inline constexpr PlayerField<int> kPlayerRoundTripMs{kPlayerPool, "$round_trip"};
inline constexpr PlayerField<int> kPlayerLossPercent{kPlayerPool, "$loss"};
}  // namespace detail

/// What is not given takes the default of `FieldDesc::of`; `FieldDesc` says what each means.
template <class T>
struct FieldOptions {
  std::optional<double> min{};
  std::optional<double> max{};
  std::optional<double> precision{};
  std::optional<std::uint32_t> max_length{};
  std::vector<std::string> values{};
  std::optional<T> initial{};
  bool owner_only = false;
  bool saturate = false;
  bool server_only = false;
};

namespace detail {

struct FieldDecl {
  FieldDesc desc{};
  /// Without options only the name and the type are checked, and that the game's enum starts with any `desc.values`.
  bool has_options = false;
  /// What the C++ type can hold, which the range that it is bound to must fit.
  double type_min = -std::numeric_limits<double>::infinity();
  double type_max = std::numeric_limits<double>::infinity();
};

template <class T>
FieldDecl declare(const std::string& name, const std::optional<FieldOptions<T>>& options) {
  FieldDecl decl{.desc = FieldDesc::of(name, kTypeOf<T>), .has_options = options.has_value()};
  FieldDesc& desc = decl.desc;
  if constexpr (kTypeOf<T> == FieldType::integer) {
    decl.type_min = static_cast<double>(std::numeric_limits<T>::min());
    decl.type_max = static_cast<double>(std::numeric_limits<T>::max());
    if (desc.max > decl.type_max) desc.max = decl.type_max;
  }
  if (!options) return decl;
  desc.min = options->min.value_or(desc.min);
  desc.max = options->max.value_or(desc.max);
  desc.precision = options->precision.value_or(desc.precision);
  desc.max_length = options->max_length.value_or(desc.max_length);
  desc.values = options->values;
  if (options->initial) desc.initial = to_value(*options->initial);
  desc.owner_only = options->owner_only;
  desc.saturate = options->saturate;
  desc.server_only = options->server_only;
  return decl;
}

}  // namespace detail
}  // namespace tidepool
