// What a program declares about its game, and the typed handles that it gets for it.
//
// Server and client usually share one struct that holds a Schema and its handles. A declaration with options must
// agree in full with `game.toml`, or with the server; one without options binds to whatever has that name and type.
// Nothing fails here: `Server::create` and the handshake report what is wrong, and where it was declared.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "tidepool/manifest.hpp"

namespace tidepool {

/// What a field belongs to.
enum class Scope : std::uint8_t { actor, player, world };

namespace detail {
inline constexpr PoolId kWorldPool{"$world"};
inline constexpr PoolId kPlayerPool{"$players"};

constexpr std::uint64_t field_key(PoolId pool, std::string_view name, FieldType type) {
  return hash_name(name, pool.key() + static_cast<std::uint64_t>(type));
}
constexpr PoolId input_pool(std::string_view name) { return PoolId(hash_name(name, PoolId("$input").key())); }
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
inline constexpr PlayerField<std::string> kPlayerName{detail::kPlayerPool, "$name"};
inline constexpr PlayerField<Team> kPlayerTeam{detail::kPlayerPool, "$team"};
inline constexpr PlayerField<ActorId> kPlayerPawn{detail::kPlayerPool, "$pawn"};

/// What is not given takes the default of `FieldDesc::of`; `FieldDesc` says what each means.
template <class T>
struct FieldOptions {
  std::optional<double> min{};
  std::optional<double> max{};
  std::optional<double> precision{};
  std::optional<std::uint32_t> max_length{};
  std::vector<std::string> names{};
  std::optional<T> initial{};
  bool owner_only = false;
};

namespace detail {

struct FieldDecl {
  FieldDesc desc{};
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
  desc.names = options->names;
  if (options->initial) desc.initial = to_value(*options->initial);
  desc.owner_only = options->owner_only;
  return decl;
}

struct Declarations {
  struct Pool {
    PoolDesc desc{};
    bool has_options = false;
  };
  struct Field {
    PoolId pool{};
    FieldDecl decl{};
    std::string origin{};
  };
  struct Input {
    std::string name{};
    std::vector<FieldDecl> members{};
    std::string origin{};
  };
  std::vector<Pool> pools{};
  std::vector<Field> fields{};
  std::vector<Input> inputs{};
  std::vector<std::string> tags{};
};

std::string origin_of(const std::source_location& where);

}  // namespace detail

/// One member of an input struct `S`, as in `{&Move::x, "x", {.min = -1, .max = 1, .precision = 0.01}}`.
template <class S>
struct InputMember {
  template <class T>
  InputMember(T S::*member, const std::string& name, const std::type_identity_t<FieldOptions<T>>& options)
      : InputMember(member, detail::declare<T>(name, options)) {}
  template <class T>
  InputMember(T S::*member, const std::string& name) : InputMember(member, detail::declare<T>(name, {})) {}

  detail::FieldDecl decl;
  std::uint64_t key = 0;
  std::function<Value(const S&)> get;
  std::function<void(S&, const Value&)> set;

 private:
  template <class T>
  InputMember(T S::*member, detail::FieldDecl declared)
      : decl(std::move(declared)),
        get([member](const S& input) { return detail::to_value(input.*member); }),
        set([member](S& input, const Value& value) { input.*member = detail::from_value<T>(value); }) {}
};

/// A kind of input, sent and received as a struct `S`.
template <class S>
class Input {
 public:
  Input() = default;

  [[nodiscard]] PoolId id() const { return id_; }
  [[nodiscard]] const std::vector<InputMember<S>>& members() const { return members_; }

 private:
  friend class Schema;
  PoolId id_;
  std::vector<InputMember<S>> members_;
};

class Schema {
 public:
  using Where = std::source_location;

  /// Binds to a pool that the game file, or the server, declares.
  PoolId pool(std::string name, Where where = Where::current());
  /// Declares a pool. On a client, only the name is checked.
  PoolId pool(std::string name, const PoolOptions& options, Where where = Where::current());

  template <class T>
  Field<T> field(PoolId pool, const std::string& name, Where where = Where::current()) {
    return add<T, Scope::actor>(pool, name, {}, where);
  }
  template <class T>
  Field<T> field(PoolId pool, const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::actor>(pool, name, options, where);
  }

  template <class T>
  PlayerField<T> player_field(const std::string& name, Where where = Where::current()) {
    return add<T, Scope::player>(detail::kPlayerPool, name, {}, where);
  }
  template <class T>
  PlayerField<T> player_field(const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::player>(detail::kPlayerPool, name, options, where);
  }

  template <class T>
  WorldField<T> world_field(const std::string& name, Where where = Where::current()) {
    return add<T, Scope::world>(detail::kWorldPool, name, {}, where);
  }
  template <class T>
  WorldField<T> world_field(const std::string& name, const FieldOptions<T>& options, Where where = Where::current()) {
    return add<T, Scope::world>(detail::kWorldPool, name, options, where);
  }

  template <class S>
  Input<S> input(const std::string& name, std::vector<InputMember<S>> members, Where where = Where::current()) {
    Input<S> input;
    input.id_ = detail::input_pool(name);
    auto& declared = declared_.inputs.emplace_back();
    declared = {.name = name, .origin = detail::origin_of(where)};
    for (InputMember<S>& member : members) {
      member.key = detail::field_key(input.id_, member.decl.desc.name, member.decl.desc.type);
      declared.members.push_back(member.decl);
    }
    input.members_ = std::move(members);
    return input;
  }

  /// Declares a tag, unless the game file does. On a client, the server must have it.
  void tag(std::string name) { declared_.tags.push_back(std::move(name)); }

  [[nodiscard]] const detail::Declarations& declarations() const { return declared_; }

 private:
  template <class T, Scope S>
  Field<T, S> add(PoolId pool, const std::string& name, const std::optional<FieldOptions<T>>& options,
                  const Where& where) {
    const Field<T, S> field(pool, name);
    declared_.fields.push_back({pool, detail::declare<T>(name, options), detail::origin_of(where)});
    return field;
  }

  detail::Declarations declared_;
};

}  // namespace tidepool
