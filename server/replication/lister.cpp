#include "server/replication/lister.hpp"

namespace tidepool::detail {
namespace {

/// No player has this id.
constexpr PlayerId kNoReader(~std::uint64_t{0});

}  // namespace

void Lister::move(Listing& listing, const KeyedItem& item, Region* region, const Filter& filter, Urgency urgency,
                  Tick now) {
  const int moving = item.motion.moving() ? 1 : 0;
  if (listing.page != nullptr) {
    const Group& group = *listing.page->group;
    if (group.region == region && group.filter == filter) return;
    pages_.edit(*listing.page).leave(listing.slot);
    listing.page->array.count_moving(-moving);
    listing.page = nullptr;
  }
  if (region == nullptr) return;
  Page& page = pages_.page_with_room(*region, filter, urgency, item.layout->usual_bytes, now);
  listing = {&page, pages_.edit(page).add(item, now)};
  page.array.count_moving(moving);
}

Region* Lister::main_region(const Life& life) {
  switch (audience_.reach) {
    case Audience::Reach::nobody:
      return pages_.unseen();
    case Audience::Reach::team:
      return &pages_.team(audience_.team);
    case Audience::Reach::nearby:
      if (pages_.grid().cell_count() > 0) return &pages_.cell(pages_.grid().cell_of(replicas_.of(root_of(life)).home));
      break;
    case Audience::Reach::everybody:
      break;
  }
  return &pages_.everywhere();
}

void Lister::relist_shown(Replica& replica, Tick now) {
  std::vector<PlayerId>& wanted = audience_.shown;
  if (wanted.empty() && !replica.extras) return;
  std::vector<Listing>& listings = replica.need_extras().shown;
  for (Listing& listing : listings) {
    if (std::erase(wanted, listing.page->group->filter.only) == 0) move(listing, replica.shared, nullptr, {}, {}, now);
  }
  std::erase_if(listings, [](const Listing& listing) { return listing.page == nullptr; });
  for (const PlayerId player : wanted) {
    move(listings.emplace_back(), replica.shared, &pages_.own(player), {.only = player}, Urgency::first, now);
  }
}

Urgency Lister::urgency_of(const Archetype& pool, Urgency otherwise) const {
  return pool.is_actor() ? static_cast<Urgency>(catalog_.desc(pool).priority) : otherwise;
}

void Lister::relist_item(const Life& item, Tick now) {
  const Archetype& list = item.pool->archetype();
  const Life& holder = *item.parent;
  const PlayerId owner = holder.owner ? holder.owner : kNoReader;
  const Filter filter{.only = list.list.owner_only ? owner : PlayerId(), .list = list.number};
  Replica& replica = replicas_.of(item);
  // What has been removed ends where it was, or leaves: its last state is not for a new owner.
  const bool stays = replica.listing.page != nullptr && replica.listing.page->group->filter == filter;
  const bool wanted = item.active ? filter.only != kNoReader || pages_.witness() != nullptr : stays;
  Region* region = wanted ? &satellites_.region_of(replicas_.of(holder)) : nullptr;
  move(replica.listing, replica.shared, region, filter, urgency_of(*list.holder, Urgency::normal), now);
}

void Lister::relist(const Life& life, Tick now) {
  const Archetype& archetype = life.pool->archetype();
  if (archetype.role == Role::item) {
    relist_item(life, now);
    return;
  }
  Replica& replica = replicas_.of(life);
  audience_.assign(life);

  if (archetype.has_secrets()) {
    Replica::Extras& extras = *replica.extras;
    Region* region = audience_.includes_owner(life) ? &pages_.own(life.owner) : pages_.unseen();
    move(extras.secret_listing, extras.secret, region, {.only = life.owner}, Urgency::first, now);
  }
  move(replica.listing, replica.shared, main_region(life), audience_.filter, urgency_of(archetype, Urgency::high), now);
  relist_shown(replica, now);
  satellites_.anchor(replica);

  for (const Life* child = life.children.front(); child != nullptr; child = child->sibling.next) relist(*child, now);
}

void Lister::end(const Life& life) {
  Replica& replica = replicas_.of(life);
  satellites_.orphan(replica);
  const auto end_in = [&](Listing& listing, bool moving) {
    pages_.edit(*listing.page).end(listing.slot, life.cause);
    listing.page->array.count_moving(moving ? -1 : 0);
    listing.page = nullptr;
  };
  replica.for_each_listing([&](Listing& listing) { end_in(listing, replica.shared.motion.moving()); });
  if (!replica.extras) return;
  replica.extras->shown.clear();
  if (replica.extras->secret_listing.page != nullptr) end_in(replica.extras->secret_listing, false);
}

}  // namespace tidepool::detail
