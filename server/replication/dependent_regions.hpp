// Keeps each entity's lists in the view of exactly the clients that see the entity, which is called their holder.
#pragma once

#include "server/replication/page_table.hpp"
#include "server/replication/replica.hpp"

namespace tidepool::detail {

/// Owns a `DependentRegion` for each holder that has items, whose watchers follow the readers of the holder's pages.
class DependentRegions {
 public:
  explicit DependentRegions(PageTable& pages) : pages_(pages) {}
  void reserve(const ReserveSizes& sizes);

  /// Makes one if the holder has none.
  Region& region_of(Replica& holder);
  /// Call it after the holder has moved to other pages.
  void anchor(Replica& holder);
  /// For a holder that ends in this tick. Those who see it at the end of the tick watch its lists until they are gone.
  void orphan(Replica& holder);
  /// Brings the watchers up to date. Call it after the deltas are encoded and every `InterestSet` is updated.
  void settle(Tick now);
  /// Call it for a replicator that is about to be destroyed.
  void forget(ClientReplicator& replicator);

 private:
  static void drop_anchors(DependentRegion& dependent);
  void settle_watchers(DependentRegion& dependent, Tick now);

  PageTable& pages_;
  Store<DependentRegion> store_;
  Ring<DependentRegion*> orphans_;
  std::vector<ClientReplicator*> wanted_, difference_;
};

}  // namespace tidepool::detail
