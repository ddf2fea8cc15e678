// The typed handles of inputs, lists and events, whose values are structs of the game's own.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "tidepool/field.hpp"

namespace tidepool {

/// One member of a struct `S`, as in `{&Move::x, "x", {.min = -1, .max = 1, .precision = 0.01}}`.
template <class S>
struct Member {
  template <class T>
  Member(T S::*member, const std::string& name, const std::type_identity_t<FieldOptions<T>>& options)
      : Member(member, detail::declare<T>(name, options)) {}
  template <class T>
  Member(T S::*member, const std::string& name) : Member(member, detail::declare<T>(name, {})) {}

  detail::FieldDecl decl;
  std::uint64_t key = 0;
  std::function<Value(const S&)> get;
  std::function<void(S&, const Value&)> set;

 private:
  template <class T>
  Member(T S::*member, detail::FieldDecl declared)
      : decl(std::move(declared)),
        get([member](const S& record) { return detail::to_value(record.*member); }),
        set([member](S& record, const Value& value) { record.*member = detail::from_value<T>(value); }) {}
};

template <class S>
using Members = std::vector<Member<S>>;

namespace detail {

struct Archetype;

constexpr PoolId input_pool(std::string_view name) { return PoolId(hash_name(name, PoolId("$input").key())); }
constexpr PoolId event_pool(std::string_view name) { return PoolId(hash_name(name, PoolId("$event").key())); }
constexpr PoolId list_pool(PoolId holder, std::string_view name) {
  return PoolId(hash_name(name, hash_name("$list", holder.key())));
}

template <class S>
std::vector<FieldDecl> decls_of(const Members<S>& members) {
  std::vector<FieldDecl> decls;
  decls.reserve(members.size());
  for (const Member<S>& member : members) decls.push_back(member.decl);
  return decls;
}

/// How a struct maps to the members of an input, a list or an event. Cheap to copy.
template <class S>
class Mapping {
 public:
  using Type = S;

  Mapping() = default;
  Mapping(PoolId id, Members<S> members) : id_(id) {
    for (Member<S>& member : members) member.key = field_key(id, member.decl.desc.name, member.decl.desc.type);
    members_ = std::make_shared<const Members<S>>(std::move(members));
  }

  [[nodiscard]] std::uint64_t key() const { return id_.key(); }
  [[nodiscard]] std::span<const Member<S>> members() const {
    if (!members_) return {};
    return *members_;
  }
  /// `value_of` gives the value of a member's key.
  template <class ValueOf>
  [[nodiscard]] S read(ValueOf value_of) const {
    S record{};
    for (const Member<S>& member : members()) member.set(record, value_of(member.key));
    return record;
  }

 private:
  PoolId id_;
  std::shared_ptr<const Members<S>> members_;
};

/// The members of one struct, for code that does not know its type.
class MemberValues {
 public:
  virtual ~MemberValues() = default;
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::uint64_t key(std::size_t index) const = 0;
  [[nodiscard]] virtual Value value(std::size_t index) const = 0;
};

template <class S>
class ValuesOf final : public MemberValues {
 public:
  ValuesOf(const Mapping<S>& kind, const S& record) : members_(kind.members()), record_(record) {}

  [[nodiscard]] std::size_t size() const override { return members_.size(); }
  [[nodiscard]] std::uint64_t key(std::size_t index) const override { return members_[index].key; }
  [[nodiscard]] Value value(std::size_t index) const override { return members_[index].get(record_); }

 private:
  std::span<const Member<S>> members_;
  const S& record_;
};

/// Local data that the server or a client attaches to a list's item.
class LocalData {
 public:
  /// Made at the first call. A call with another type replaces it.
  template <class T>
  T* as() {
    static char tag = 0;
    if (type_ != &tag) data_ = std::make_shared<T>();
    type_ = &tag;
    return static_cast<T*>(data_.get());
  }

 private:
  const void* type_ = nullptr;
  std::shared_ptr<void> data_;
};

}  // namespace detail

/// A kind of input, sent and received as a struct `S`.
template <class S>
class Input : public detail::Mapping<S> {
 public:
  using detail::Mapping<S>::Mapping;
};

/// A list by name alone, for tools. Each typed handle converts to one.
class ListId {
 public:
  constexpr ListId() = default;
  constexpr explicit ListId(std::uint64_t key) : key_(key) {}
  constexpr ListId(PoolId pool, std::string_view name) : key_(detail::list_pool(pool, name).key()) {}
  static constexpr ListId of_players(std::string_view name) { return {detail::kPlayerPool, name}; }
  static constexpr ListId of_world(std::string_view name) { return {detail::kWorldPool, name}; }

  [[nodiscard]] constexpr std::uint64_t key() const { return key_; }
  constexpr auto operator<=>(const ListId&) const = default;

 private:
  std::uint64_t key_ = 0;
};

/// A replicated list whose items are structs `S`.
template <class S, Scope Of = Scope::actor>
class List : public detail::Mapping<S> {
 public:
  using detail::Mapping<S>::Mapping;
  operator ListId() const { return ListId(this->key()); }
};

template <class S>
using PlayerList = List<S, Scope::player>;
template <class S>
using WorldList = List<S, Scope::world>;

/// A kind of event, sent and received as a struct `S`.
template <class S, Sender From>
class GameEvent : public detail::Mapping<S> {
 public:
  using detail::Mapping<S>::Mapping;
};

template <class S>
using ServerEvent = GameEvent<S, Sender::server>;
template <class S>
using ClientEvent = GameEvent<S, Sender::client>;

/// The members of one event that has arrived. Ids in it are as they were sent: `find` says whether each still exists.
class Message {
 public:
  Message() = default;
  Message(const detail::Archetype& shape, const std::uint64_t* words) : shape_(&shape), words_(words) {}

  /// Compare it with the handle's `key`.
  [[nodiscard]] std::uint64_t key() const;
  [[nodiscard]] std::string_view name() const;
  /// Another kind's members read as zeros.
  template <class S, Sender From>
  [[nodiscard]] S get(const GameEvent<S, From>& kind) const {
    return kind.read([this](std::uint64_t member) { return read(member); });
  }
  template <class S>
  [[nodiscard]] S get(const Input<S>& kind) const {
    return kind.read([this](std::uint64_t member) { return read(member); });
  }
  /// Any member by name, for tools. Empty if there is none.
  [[nodiscard]] Value value(std::string_view member) const;

 private:
  [[nodiscard]] Value read(std::uint64_t member) const;

  const detail::Archetype* shape_ = nullptr;
  const std::uint64_t* words_ = nullptr;
};

}  // namespace tidepool
