#include "server/world/lists.hpp"

#include "common/base/text.hpp"
#include "server/world/fields.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

constexpr std::uint64_t kWarmItemsPerHolder = 8, kFewestWarmItems = 64, kMostWarmItems = 4096;

/// Those that ended with their holder are still its last state.
bool is_listed(const Entity& item) { return item.active || item.cause == Cause::parent_slept; }

void skip_removed(ListCore::Cursor& cursor) {
  while (cursor.item != nullptr && !is_listed(*cursor.item)) cursor.item = cursor.item->sibling.next;
  if (cursor.item != nullptr && cursor.item->place >= cursor.end) cursor.item = nullptr;
}

/// An item's members are written here first, so that one that is rejected changes none. Each takes at most a word for
/// every eight bytes that it has on the wire, and four more; the holder's id comes before them.
using ItemRow = std::array<Word, 1 + limits::kMaxFieldBytes / sizeof(Word) + std::size_t{4} * limits::kMaxFields>;

Result<void> draft_item(WorldState& world, const Archetype& list, const Word* from, const MemberValues& values,
                        ItemRow& row) {
  std::copy_n(from, list.initial.size(), row.begin());
  return assign_members(world, list, values, row);
}

void fill_item(Entity& item, const ItemRow& row) {
  const std::size_t words = item.pool->archetype().initial.size();
  for (std::uint32_t word = kHolderWord + 1; word < words; ++word) write_word(item, word, row[word]);
}

}  // namespace

SlotPool::Shape item_pool_shape(const ListOptions& list, const SlotPool::Shape& holders) {
  const std::uint64_t most = std::min<std::uint64_t>(std::uint64_t{list.max} * holders.max, limits::kMaxPoolSlots);
  const std::uint64_t warm = std::clamp(kWarmItemsPerHolder * holders.size, kFewestWarmItems, kMostWarmItems);
  // Items hold nothing that is worth giving back, so their slots never expire.
  return {static_cast<std::uint32_t>(std::min(warm, most)), static_cast<std::uint32_t>(most), Tick{1} << 60};
}

Result<Entity*> add_item(Entity& holder, const Archetype& list) {
  WorldState& world = world_of(holder);
  ActorPool& pool = world.pool(list);
  if (head_of(holder, list).size >= list.list.max) {
    return Error{ErrorCode::limit_reached,
                 "list " + quote(list.name) + " has " + number(list.list.max) + " items: raise its max"};
  }
  if (pool.full() || pool.at_churn_limit()) {
    return Error{ErrorCode::limit_reached, "the lists named " + quote(list.name) +
                                               " have too many items in all, or have lost too many in one tick"};
  }
  Entity& item = world.begin_entity(pool);
  item.parent = &holder;
  item.words[kHolderWord] = holder.id.bits();
  ListHead& head = head_of(holder, list);
  head.items.push_back(item, &Entity::sibling);
  ++head.size;
  return &item;
}

/// The item keeps its link to the next, so that a loop that stands on it can go on.
void remove_item(Entity& item, Cause cause) {
  ListHead& head = head_of(*item.parent, item.pool->archetype());
  head.items.erase(item, &Entity::sibling);
  --head.size;
  world_of(item).end_entity(item, cause);
}

void end_items(Entity& holder) {
  for (const Archetype* list : holder.pool->archetype().lists) {
    for (Entity* item = head_of(holder, *list).items.front(); item != nullptr; item = item->sibling.next) {
      world_of(holder).end_entity(*item, Cause::parent_slept);
    }
  }
}

void mark_owner_only_items(Entity& holder) {
  for (const Archetype* list : holder.pool->archetype().lists) {
    if (!list->list.owner_only) continue;
    for (Entity* item = head_of(holder, *list).items.front(); item != nullptr; item = item->sibling.next) {
      world_of(holder).mark(*item, dirty_flag::kAudience);
    }
  }
}

const Archetype* ListCore::shape() const {
  return holder_->id == id_ ? holder_->pool->archetype().find_list(list_) : nullptr;
}

std::size_t ListCore::size() const { return shape() != nullptr ? head_of(*holder_, *shape()).size : 0; }

Entity* ListCore::find(ItemId id) const {
  const Archetype* list = shape();
  if (list == nullptr) return nullptr;
  if (holder_->active) {
    Entity* item = world_of(*holder_).pool(*list).find(ActorId(id.bits()));
    return item != nullptr && item->parent == holder_ ? item : nullptr;
  }
  Entity* item = head_of(*holder_, *list).items.front();
  while (item != nullptr && id_of(*item) != id) item = item->sibling.next;
  return item;
}

Result<ItemId> ListCore::add(const MemberValues& values) const {
  if (holder_->id != id_ || !holder_->active) return Error{ErrorCode::stale_id, "the list's holder has gone"};
  if (shape() == nullptr) {
    return Error{ErrorCode::invalid_argument,
                 "there is no such list here: it is another pool's, or not in the rules' Schema"};
  }
  ItemRow row;
  if (auto fits = draft_item(world_of(*holder_), *shape(), shape()->initial.data(), values, row); !fits)
    return fits.error();
  const auto item = add_item(*holder_, *shape());
  if (!item) return item.error();
  fill_item(**item, row);
  return id_of(**item);
}

Result<void> ListCore::change(ItemId id, const MemberValues& values) const {
  Entity* item = find(id);
  if (item == nullptr || !item->active) return Error{ErrorCode::stale_id, "no such item"};
  ItemRow row;
  if (auto fits = draft_item(world_of(*item), *shape(), item->words, values, row); !fits) return fits;
  fill_item(*item, row);
  return {};
}

bool ListCore::remove(ItemId id) const {
  Entity* item = find(id);
  if (item == nullptr || !item->active) return false;
  remove_item(*item, Cause::released);
  return true;
}

void ListCore::clear() const {
  const Archetype* list = shape();
  if (list == nullptr || !holder_->active) return;
  while (Entity* item = head_of(*holder_, *list).items.front()) remove_item(*item, Cause::released);
}

LocalData* ListCore::local_data(ItemId id) const {
  const Entity* item = find(id);
  return item != nullptr ? &item->pool->local_data(*item) : nullptr;
}

ListCore::Cursor ListCore::first() const {
  const Archetype* list = shape();
  if (list == nullptr) return {};
  return {head_of(*holder_, *list).items.front(), world_of(*holder_).pool(*list).next_place()};
}

void ListCore::advance(Cursor& cursor) {
  cursor.item = cursor.item->sibling.next;
  skip_removed(cursor);
}

ItemId ListCore::id_of(const Entity& item) { return ItemId(item.id.bits()); }

Value ListCore::read(const Entity& item, std::uint64_t key) { return read_field(item, key); }

}  // namespace tidepool::detail
