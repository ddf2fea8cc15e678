#include "server/replication/interest_assigner.hpp"

namespace tidepool::detail {
namespace {

/// No player has this id.
constexpr PlayerId kNoReader(~std::uint64_t{0});

}  // namespace

void InterestAssigner::move(Listing& listing, const KeyedItem& item, Region* region, const Filter& filter,
                            Urgency urgency, Tick now) {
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

Region* InterestAssigner::main_region(const Entity& entity) {
  switch (audience_.reach) {
    case Audience::Reach::nobody:
      return pages_.unseen();
    case Audience::Reach::team:
      return &pages_.team(audience_.team);
    case Audience::Reach::nearby:
      if (pages_.grid().cell_count() > 0)
        return &pages_.cell(pages_.grid().cell_of(replicas_.of(root_of(entity)).home));
      break;
    case Audience::Reach::everybody:
      break;
  }
  return &pages_.everywhere();
}

void InterestAssigner::relist_shown(Replica& replica, Tick now) {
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

void InterestAssigner::place_copies(Replica& replica, Region* region, Urgency urgency, Tick now) {
  std::list<Replica::Copy>& copies = replica.extras->copies;
  if (region == pages_.unseen()) region = nullptr;
  for (auto copy = std::next(copies.begin()); copy != copies.end(); ++copy) {
    const Filter own{.only = copy->reader, .list = filter_.list, .recorded = false};
    const bool present = references_.is_present(copy->reader);
    const bool in_audience = present && filter_.admits(copy->reader);
    if (!present && copy->listing.page != nullptr) copy->item.fields_key = now;
    if (present && std::ranges::binary_search(audience_.shown, copy->reader)) {
      move(copy->listing, copy->item, &pages_.own(copy->reader), own, Urgency::first, now);
    } else {
      move(copy->listing, copy->item, in_audience ? region : nullptr, own, urgency, now);
    }
    // A reader with a copy of its own must not get the general one too, which may say otherwise.
    if (in_audience) filter_.excluded.insert(std::ranges::lower_bound(filter_.excluded, copy->reader), copy->reader);
  }
  filter_.recorded = false;
  move(copies.front().listing, copies.front().item, region, filter_, urgency, now);
  filter_.recorded = true;
}

void InterestAssigner::place(const Entity& entity, Replica& replica, Region* region, Urgency urgency, Tick now) {
  if (references_.needs_copies(entity, replica)) {
    references_.update_copies(entity, replica, audience_.shown, now);
    place_copies(replica, region, urgency, now);
    audience_.shown.clear();
    move(replica.listing, replica.shared, pages_.unseen(), {}, urgency, now);
  } else {
    move(replica.listing, replica.shared, region, filter_, urgency, now);
  }
  relist_shown(replica, now);
}

Urgency InterestAssigner::urgency_of(const Archetype& pool, Urgency otherwise) const {
  return pool.is_actor() ? static_cast<Urgency>(catalog_.desc(pool).priority) : otherwise;
}

void InterestAssigner::relist_item(const Entity& item, Tick now) {
  const Archetype& list = item.pool->archetype();
  const Entity& holder = *item.parent;
  const PlayerId owner = holder.owner ? holder.owner : kNoReader;
  filter_.only = list.list.owner_only ? owner : PlayerId();
  filter_.excluded.clear();
  filter_.list = list.number;
  audience_.shown.clear();
  Replica& replica = replicas_.of(item);
  // A removed item ends in the page that it was in, or just leaves it, since a new owner must not get its last state.
  const bool stays =
      replica.has_copies() || (replica.listing.page != nullptr && replica.listing.page->group->filter == filter_);
  const bool wanted = item.active ? filter_.only != kNoReader || pages_.observer() != nullptr : stays;
  Region* region = wanted ? &dependents_.region_of(replicas_.of(holder)) : nullptr;
  place(item, replica, region, urgency_of(*list.holder, Urgency::normal), now);
}

void InterestAssigner::relist(const Entity& entity, Tick now) {
  const Archetype& archetype = entity.pool->archetype();
  if (archetype.role == Role::item) {
    relist_item(entity, now);
    return;
  }
  Replica& replica = replicas_.of(entity);
  audience_.assign(entity);

  if (archetype.has_owner_only_fields()) {
    Replica::Extras& extras = *replica.extras;
    Region* region = audience_.includes_owner(entity) ? &pages_.own(entity.owner) : pages_.unseen();
    move(extras.owner_only_listing, extras.owner_only, region, {.only = entity.owner}, Urgency::first, now);
  }
  filter_.only = {};
  filter_.excluded = audience_.excluded;
  filter_.list = 0;
  place(entity, replica, main_region(entity), urgency_of(archetype, Urgency::high), now);
  dependents_.anchor(replica);

  for (const Entity* child = entity.children.front(); child != nullptr; child = child->sibling.next)
    relist(*child, now);
}

void InterestAssigner::end(const Entity& entity) {
  Replica& replica = replicas_.of(entity);
  dependents_.orphan(replica);
  const auto end_in = [&](Listing& listing, bool moving) {
    pages_.edit(*listing.page).end(listing.slot, entity.cause);
    listing.page->array.count_moving(moving ? -1 : 0);
    listing.page = nullptr;
  };
  replica.for_each_listing([&](Listing& listing) { end_in(listing, replica.shared.motion.moving()); });
  if (!replica.extras) return;
  replica.extras->shown.clear();
  if (replica.extras->owner_only_listing.page != nullptr) end_in(replica.extras->owner_only_listing, false);
}

}  // namespace tidepool::detail
