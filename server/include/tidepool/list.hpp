// A replicated list on the server.
#pragma once

#include <iterator>
#include <optional>

#include "tidepool/members.hpp"

namespace tidepool {

namespace detail {

struct Entity;

/// A list whatever its items' type.
class ListCore {
 public:
  /// A place in a loop over the items.
  struct Cursor {
    const Entity* item = nullptr;
    std::size_t end = 0;
  };

  ListCore(Entity& holder, ActorId id, ListId list) : holder_(&holder), id_(id), list_(list) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bool contains(ItemId id) const { return find(id) != nullptr; }
  /// False if the item is not in this list, which is harmless.
  bool remove(ItemId id) const;
  void clear() const;

 protected:
  Result<ItemId> add(const MemberValues& values) const;
  Result<void> change(ItemId id, const MemberValues& values) const;
  /// Null unless the item is in this list.
  [[nodiscard]] Entity* find(ItemId id) const;
  [[nodiscard]] LocalData* local_data(ItemId id) const;

  [[nodiscard]] Cursor first() const;
  static void advance(Cursor& cursor);
  static ItemId id_of(const Entity& item);
  static Value read(const Entity& item, std::uint64_t key);

 private:
  /// Null if the holder cannot be read, or has no such list.
  [[nodiscard]] const Archetype* shape() const;

  Entity* holder_;
  ActorId id_;
  ListId list_;
};

}  // namespace detail

/// One list of one actor, one player or the world: cheap to make, and not to be stored. Only the items that are added,
/// changed or removed travel. Once its holder has gone it cannot be written, and reads as it was until the tick ends.
template <class S>
class ListRef : public detail::ListCore {
 public:
  struct Entry {
    ItemId id;
    S value;
  };

  /// Oldest first. The loop may add and remove freely: what it adds is not visited, and nor is what it has removed.
  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Iterator(detail::Mapping<S> kind, Cursor cursor) : kind_(std::move(kind)), cursor_(cursor) {}

    Entry operator*() const { return {id_of(*cursor_.item), value_of(kind_, *cursor_.item)}; }
    Iterator& operator++() {
      advance(cursor_);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return cursor_.item == nullptr; }

   private:
    detail::Mapping<S> kind_;
    Cursor cursor_;
  };

  ListRef(detail::Entity& holder, ActorId id, const detail::Mapping<S>& kind)
      : ListCore(holder, id, ListId(kind.key())), kind_(kind) {}

  /// Fails with `stale_id`, with `limit_reached` at the list's `max`, or with `invalid_argument` if the list is another
  /// pool's or a member is out of its range.
  Result<ItemId> add(const S& value) const { return ListCore::add(detail::ValuesOf(kind_, value)); }
  /// Only the members that differ travel. False, with none changed, if the item is not in this list or a member is out
  /// of its range.
  bool change(ItemId id, const S& value) const { return ListCore::change(id, detail::ValuesOf(kind_, value)).ok(); }
  [[nodiscard]] std::optional<S> get(ItemId id) const {
    const detail::Entity* item = find(id);
    return item != nullptr ? std::optional(value_of(kind_, *item)) : std::nullopt;
  }
  /// The server's own data on the item, which is not replicated: made at the first call, and destroyed at the end of
  /// the tick in which the item goes. An item has one. Null if the item is not in this list.
  template <class T>
  [[nodiscard]] T* local(ItemId id) const {
    detail::LocalData* data = local_data(id);
    return data != nullptr ? data->as<T>() : nullptr;
  }

  [[nodiscard]] Iterator begin() const { return {kind_, first()}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  static S value_of(const detail::Mapping<S>& kind, const detail::Entity& item) {
    return kind.read([&](std::uint64_t key) { return read(item, key); });
  }

  detail::Mapping<S> kind_;
};

}  // namespace tidepool
