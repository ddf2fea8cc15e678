#include "server/replication/dependent_regions.hpp"

#include <iterator>

namespace tidepool::detail {

void DependentRegions::reserve(const ReserveSizes& sizes) {
  // A region outlasts its holder for a while.
  const std::size_t count = std::min(2 * sizes.holders, ReserveSizes::kMostSmallPages);
  make_room(store_, count, [&](DependentRegion& dependent) {
    dependent.region.reserve(sizes.readers);
    dependent.anchors.reserve(2);
  });
  orphans_.reserve(count);
  wanted_.reserve(2 * sizes.readers);
  difference_.reserve(sizes.readers);
}

Region& DependentRegions::region_of(Replica& holder) {
  if (holder.dependent == nullptr) {
    holder.dependent = &store_.take();
    anchor(holder);
  }
  return holder.dependent->region;
}

void DependentRegions::drop_anchors(DependentRegion& dependent) {
  for (Page* page : dependent.anchors) std::erase(page->dependents, &dependent);
  dependent.anchors.clear();
}

void DependentRegions::anchor(Replica& holder) {
  DependentRegion* dependent = holder.dependent;
  if (dependent == nullptr) return;
  drop_anchors(*dependent);
  const Page* home = holder.page_for({});
  dependent->region.centre = home != nullptr ? home->group->region->centre : std::nullopt;
  holder.for_each_listing([&](const Listing& listing) {
    dependent->anchors.push_back(listing.page);
    listing.page->dependents.push_back(dependent);
  });
  pages_.mark_dirty(*dependent);
}

void DependentRegions::orphan(Replica& holder) {
  DependentRegion* dependent = std::exchange(holder.dependent, nullptr);
  if (dependent == nullptr) return;
  dependent->orphaned = true;
  pages_.mark_dirty(*dependent);
}

void DependentRegions::settle_watchers(DependentRegion& dependent, Tick now) {
  wanted_.clear();
  for (const Page* page : dependent.anchors) {
    for (const Page::Reader& reader : page->readers) {
      if (reader.replicator != pages_.observer()) wanted_.push_back(reader.replicator);
    }
  }
  std::ranges::sort(wanted_);
  wanted_.erase(std::unique(wanted_.begin(), wanted_.end()), wanted_.end());

  std::vector<ClientReplicator*>& watchers = dependent.region.watchers;
  difference_.clear();
  std::ranges::set_difference(watchers, wanted_, std::back_inserter(difference_));
  for (ClientReplicator* replicator : difference_) pages_.unwatch(dependent.region, *replicator, now);
  difference_.clear();
  std::ranges::set_difference(wanted_, watchers, std::back_inserter(difference_));
  for (ClientReplicator* replicator : difference_) pages_.watch(dependent.region, *replicator, now);
  watchers = wanted_;
}

void DependentRegions::settle(Tick now) {
  for (DependentRegion* dependent : pages_.dirty()) {
    dependent->dirty = false;
    settle_watchers(*dependent, now);
    if (!std::exchange(dependent->orphaned, false)) continue;
    drop_anchors(*dependent);
    orphans_.push_back(dependent);
  }
  pages_.dirty().clear();
  for (; !orphans_.empty() && orphans_.front()->region.groups.empty(); orphans_.pop_front()) {
    orphans_.front()->region.watchers.clear();
    store_.give_back(*orphans_.front());
  }
}

void DependentRegions::forget(ClientReplicator& replicator) {
  for (DependentRegion& dependent : store_.all()) {
    if (std::ranges::binary_search(dependent.region.watchers, &replicator))
      pages_.unwatch(dependent.region, replicator, {});
  }
}

}  // namespace tidepool::detail
