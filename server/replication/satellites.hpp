// Keeps the lists of each holder in the view of exactly those who see the holder.
#pragma once

#include "server/replication/page_table.hpp"
#include "server/replication/replica.hpp"

namespace tidepool::detail {

class Satellites {
 public:
  explicit Satellites(PageTable& pages) : pages_(pages) {}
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
  void forget(Feed& feed);

 private:
  static void drop_anchors(Satellite& satellite);
  void settle_watchers(Satellite& satellite, Tick now);

  PageTable& pages_;
  Store<Satellite> store_;
  Ring<Satellite*> orphans_;
  std::vector<Feed*> wanted_, difference_;
};

}  // namespace tidepool::detail
