// Owns every page, and keeps each client subscribed to the pages of the regions that it watches.
#pragma once

#include "common/base/store.hpp"
#include "server/replication/grid.hpp"
#include "server/replication/page.hpp"
#include "server/replication/reserve_sizes.hpp"
#include "tidepool/settings.hpp"

namespace tidepool::detail {

/// Finds or makes a page for each entity, encodes the pages' deltas once a tick, and frees pages that stay empty.
class PageTable {
 public:
  PageTable(const Catalog& catalog, const ServerSettings& settings);
  /// Call it before anything else.
  void reserve(const ReserveSizes& sizes);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Scratch& scratch() { return scratch_; }

  [[nodiscard]] Region& everywhere() { return everywhere_; }
  [[nodiscard]] Region& cell(std::uint32_t index);
  [[nodiscard]] Region& team(Team team) { return teams_[team]; }
  /// The region for one player. Earlier players with the same index shared it, so its groups need `Filter::only`.
  [[nodiscard]] Region& own(PlayerId player) { return own_[player.index()]; }

  /// The region for what no client may see, which only a recording gets. Null while there is no recording observer.
  [[nodiscard]] Region* unseen() { return observer_ != nullptr ? &unseen_ : nullptr; }

  /// The recording observer reads every page, and watches no region. It must be added before the first page is made.
  void add_observer(ClientReplicator& replicator) { observer_ = &replicator; }
  void remove_observer();
  [[nodiscard]] const ClientReplicator* observer() const { return observer_; }

  /// Subscribes the client to each page of the region that admits its player, now and until `unwatch`.
  void watch(Region& region, ClientReplicator& replicator, Tick now);
  /// With no tick the replicator is not told, which is for one that is about to be destroyed.
  void unwatch(Region& region, ClientReplicator& replicator, std::optional<Tick> now);

  /// Gives the client that player's view: the regions that it watches are filtered as for that player, and it watches
  /// that player's own region too.
  void set_viewer(ClientReplicator& replicator, PlayerId viewer, Tick now);

  void mark_dirty(DependentRegion& dependent) {
    if (!std::exchange(dependent.dirty, true)) dirty_.push_back(&dependent);
  }
  /// The regions that `mark_dirty` has queued. The caller clears it.
  [[nodiscard]] std::vector<DependentRegion*>& dirty() { return dirty_; }

  /// A page of that group with room for an item of that size.
  Page& page_with_room(Region& region, const Filter& filter, Urgency urgency, std::uint32_t usual_bytes, Tick now);
  /// Gives the page's array to change, and queues the page for `encode_deltas`.
  KeyedArray& edit(Page& page) {
    if (!page.array.staged()) edited_.push_back(&page);
    return page.array;
  }
  /// Encodes the delta of each page that changed, and tells its readers. Frees pages that have long been empty.
  void encode_deltas(Tick now);

 private:
  struct Sweep {
    Tick due = 0;
    Page* page = nullptr;
  };

  void read_group(const Group& group, ClientReplicator& replicator, Tick now);
  void leave_group(const Group& group, ClientReplicator& replicator, std::optional<Tick> now);
  Group& group(Region& region, const Filter& filter, Urgency urgency);
  Store<Page>& store_for(const Filter& filter) { return filter.only || filter.list != 0 ? small_pages_ : pages_; }
  Page& find_room(Group& home, std::uint32_t usual_bytes, Tick now);
  void requeue(Page& page, Tick now);
  void retire(Page& page, Tick now);
  void drop_old_tombstones(Page& page, Tick now) const;

  const Catalog& catalog_;
  Grid grid_;
  Tick history_ticks_;
  ClientReplicator* observer_ = nullptr;
  Region everywhere_;
  Region unseen_;
  std::vector<std::unique_ptr<Region>> cells_;
  std::array<Region, 256> teams_;
  std::vector<Region> own_;
  Store<Group> groups_;
  Store<Page> pages_;
  Store<Page> small_pages_;  ///< Pages of one list or one player, which need less memory.
  std::vector<Page*> edited_;
  std::vector<DependentRegion*> dirty_;
  Ring<Sweep> sweeps_;
  Scratch scratch_;
};

}  // namespace tidepool::detail
