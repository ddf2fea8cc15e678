// Lists and the world's own fields, for tools that know a game only from its manifest. The fields of actors and players
// have `value` and `set_value` for the same purpose.
#pragma once

#include "tidepool/world.hpp"

namespace tidepool {

/// As a `ListRef`, with a `Value` for each member in place of a struct. It is empty, and cannot be added to, if the
/// holder has no such list. Character parts are not among these: see parts.hpp.
class AnyList : public detail::ListCore {
 public:
  /// Lasts until the tick ends.
  class Item {
   public:
    explicit Item(const detail::Entity& entity) : entity_(&entity) {}

    [[nodiscard]] ItemId id() const { return id_of(*entity_); }
    /// Empty if there is no such member.
    [[nodiscard]] Value value(std::string_view member) const;

   private:
    const detail::Entity* entity_;
  };

  /// As that of a `ListRef`.
  class Iterator {
   public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(Cursor cursor) : cursor_(cursor) {}

    Item operator*() const { return Item(*cursor_.item); }
    Iterator& operator++() {
      advance(cursor_);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return cursor_.item == nullptr; }

   private:
    Cursor cursor_;
  };

  AnyList(const Actor& holder, ListId list);
  AnyList(const Player& holder, ListId list);
  AnyList(World& holder, ListId list);

  /// Takes a value for each of `ListDesc::members`, in order. Fails as `ListRef::add` does, or with `invalid_argument`
  /// if their number or a type is wrong.
  Result<ItemId> add(std::span<const Value> members) const;
  /// Fails with `invalid_argument` likewise, or with `stale_id` if the item is not in this list.
  Result<void> change(ItemId id, std::span<const Value> members) const;
  [[nodiscard]] std::optional<Item> get(ItemId id) const;

  [[nodiscard]] Iterator begin() const { return Iterator(first()); }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }

 private:
  AnyList(detail::Entity* holder, ActorId id, ListId list);

  const detail::Archetype* items_;  ///< Null if there is no such list.
};

/// Empty if the world has no such field.
[[nodiscard]] Value world_value(World& world, std::string_view field);
/// False if there is no such field, or the value is of another type or out of range.
bool set_world_value(World& world, std::string_view field, const Value& value);

}  // namespace tidepool
