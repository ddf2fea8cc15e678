#include "tidepool/by_name.hpp"

#include "common/base/text.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace {

using detail::Archetype;
using detail::Entity;
using detail::Internals;

/// Stands in for a holder that has gone. Its id is null, so no list reads or writes it.
Entity& holder_or_nobody(Entity* holder) {
  static Entity nobody;
  return holder != nullptr ? *holder : nobody;
}

const Archetype* declared_list(const Entity* holder, ListId list) {
  if (holder == nullptr) return nullptr;
  const Archetype& pool = holder->pool->archetype();
  return list != parts_list(pool.id) ? pool.find_list(list) : nullptr;
}

class ItemValues final : public detail::MemberValues {
 public:
  ItemValues(const Archetype* list, std::span<const Value> values) : list_(list), values_(values) {
    if (list == nullptr) return;
    const std::vector<detail::Column>& all = list->layout(detail::Part::shared).columns;
    columns_ = {std::ranges::find(all, false, &detail::Column::built_in), all.end()};
  }

  /// A list that is not there is for `ListCore` to report.
  Result<void> check() const {
    if (list_ == nullptr || values_.size() == columns_.size()) return {};
    return Error{ErrorCode::invalid_argument, "list " + detail::quote(list_->name) + " has " +
                                                  std::to_string(columns_.size()) + " members, and " +
                                                  std::to_string(values_.size()) + " were given"};
  }

  [[nodiscard]] std::size_t size() const override { return columns_.size(); }
  [[nodiscard]] std::uint64_t key(std::size_t index) const override { return columns_[index].key; }
  [[nodiscard]] Value value(std::size_t index) const override { return values_[index]; }

 private:
  const Archetype* list_;
  std::span<const Value> values_;
  std::span<const detail::Column> columns_;
};

}  // namespace

AnyList::AnyList(Entity* holder, ActorId id, ListId list)
    : ListCore(holder_or_nobody(holder), id, declared_list(holder, list) != nullptr ? list : ListId()),
      items_(declared_list(holder, list)) {}

AnyList::AnyList(const Actor& holder, ListId list) : AnyList(Internals::entity(holder), holder.id(), list) {}

AnyList::AnyList(const Player& holder, ListId list)
    : AnyList(Internals::entity(holder), ActorId(holder.id().bits()), list) {}

AnyList::AnyList(World& holder, ListId list)
    : AnyList(&Internals::state(holder).own_entity(), Internals::state(holder).own_entity().id, list) {}

Value AnyList::Item::value(std::string_view member) const {
  const detail::Column* column = entity_->pool->archetype().find(member);
  return column != nullptr ? read(*entity_, column->key) : Value();
}

Result<ItemId> AnyList::add(std::span<const Value> members) const {
  const ItemValues values(items_, members);
  if (auto fits = values.check(); !fits) return fits.error();
  return ListCore::add(values);
}

Result<void> AnyList::change(ItemId id, std::span<const Value> members) const {
  const ItemValues values(items_, members);
  if (auto fits = values.check(); !fits) return fits;
  return ListCore::change(id, values);
}

std::optional<AnyList::Item> AnyList::get(ItemId id) const {
  const Entity* item = find(id);
  return item != nullptr ? std::optional(Item(*item)) : std::nullopt;
}

Value world_value(World& world, std::string_view field) {
  return detail::EntityView(Internals::state(world).own_entity()).value(field);
}

bool set_world_value(World& world, std::string_view field, const Value& value) {
  return detail::EntityView(Internals::state(world).own_entity()).set_value(field, value);
}

}  // namespace tidepool
