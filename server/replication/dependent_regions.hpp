// Keeps the lists of each holder in the view of exactly those who see the holder.
#pragma once

#include "server/replication/page_table.hpp"
#include "server/replication/replica.hpp"

namespace tidepool::detail {

class DependentRegions {
 public:
  explicit DependentRegions(PageTable& pages) : pages_(pages) {}
  void reserve(const Room& room);

  /// Makes one if the holder has none.
  Region& region_of(Replica& holder);
  /// After the holder's listings have changed.
  void anchor(Replica& holder);
  /// For a holder that ends in this tick. Those who see it at the end of the tick watch its lists until they are gone.
  void orphan(Replica& holder);
  /// Brings the watchers up to date, once the pages are sealed and every viewer has looked.
  void settle(Tick now);
  /// For a feed that is about to go.
  void forget(ClientReplicator& feed);

 private:
  static void drop_anchors(DependentRegion& satellite);
  void settle_watchers(DependentRegion& satellite, Tick now);

  PageTable& pages_;
  Store<DependentRegion> store_;
  Ring<DependentRegion*> orphans_;
  std::vector<ClientReplicator*> wanted_, difference_;
};

}  // namespace tidepool::detail
