#include "server/replication/dependent_regions.hpp"

#include <iterator>

namespace tidepool::detail {

void DependentRegions::reserve(const Room& room) {
  // One outlasts its holder for a while.
  const std::size_t count = std::min(2 * room.holders, Room::kMostSmallPages);
  make_room(store_, count, [&](DependentRegion& satellite) {
    satellite.region.reserve(room.readers);
    satellite.anchors.reserve(2);
  });
  orphans_.reserve(count);
  wanted_.reserve(2 * room.readers);
  difference_.reserve(room.readers);
}

Region& DependentRegions::region_of(Replica& holder) {
  if (holder.satellite == nullptr) {
    holder.satellite = &store_.take();
    anchor(holder);
  }
  return holder.satellite->region;
}

void DependentRegions::drop_anchors(DependentRegion& satellite) {
  for (Page* page : satellite.anchors) std::erase(page->satellites, &satellite);
  satellite.anchors.clear();
}

void DependentRegions::anchor(Replica& holder) {
  DependentRegion* satellite = holder.satellite;
  if (satellite == nullptr) return;
  drop_anchors(*satellite);
  const Page* home = holder.page_for({});
  satellite->region.centre = home != nullptr ? home->group->region->centre : std::nullopt;
  holder.for_each_listing([&](const Listing& listing) {
    satellite->anchors.push_back(listing.page);
    listing.page->satellites.push_back(satellite);
  });
  pages_.stir(*satellite);
}

void DependentRegions::orphan(Replica& holder) {
  DependentRegion* satellite = std::exchange(holder.satellite, nullptr);
  if (satellite == nullptr) return;
  satellite->orphaned = true;
  pages_.stir(*satellite);
}

void DependentRegions::settle_watchers(DependentRegion& satellite, Tick now) {
  wanted_.clear();
  for (const Page* page : satellite.anchors) {
    for (const Page::Reader& reader : page->readers) {
      if (reader.feed != pages_.witness()) wanted_.push_back(reader.feed);
    }
  }
  std::ranges::sort(wanted_);
  wanted_.erase(std::unique(wanted_.begin(), wanted_.end()), wanted_.end());

  std::vector<ClientReplicator*>& watchers = satellite.region.watchers;
  difference_.clear();
  std::ranges::set_difference(watchers, wanted_, std::back_inserter(difference_));
  for (ClientReplicator* feed : difference_) pages_.unwatch(satellite.region, *feed, now);
  difference_.clear();
  std::ranges::set_difference(wanted_, watchers, std::back_inserter(difference_));
  for (ClientReplicator* feed : difference_) pages_.watch(satellite.region, *feed, now);
  watchers = wanted_;
}

void DependentRegions::settle(Tick now) {
  for (DependentRegion* satellite : pages_.stirred()) {
    satellite->stirred = false;
    settle_watchers(*satellite, now);
    if (!std::exchange(satellite->orphaned, false)) continue;
    drop_anchors(*satellite);
    orphans_.push_back(satellite);
  }
  pages_.stirred().clear();
  for (; !orphans_.empty() && orphans_.front()->region.groups.empty(); orphans_.pop_front()) {
    orphans_.front()->region.watchers.clear();
    store_.give_back(*orphans_.front());
  }
}

void DependentRegions::forget(ClientReplicator& feed) {
  for (DependentRegion& satellite : store_.all()) {
    if (std::ranges::binary_search(satellite.region.watchers, &feed)) pages_.unwatch(satellite.region, feed, {});
  }
}

}  // namespace tidepool::detail
