// Every page of the world, and who reads it.
#pragma once

#include "common/base/store.hpp"
#include "server/replication/grid.hpp"
#include "server/replication/page.hpp"
#include "server/replication/room.hpp"
#include "tidepool/settings.hpp"

namespace tidepool::detail {

class PageTable {
 public:
  PageTable(const Catalog& catalog, const ServerSettings& settings);
  /// Before any use.
  void reserve(const Room& room);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Scratch& scratch() { return scratch_; }

  [[nodiscard]] Region& everywhere() { return everywhere_; }
  [[nodiscard]] Region& cell(std::uint32_t index);
  [[nodiscard]] Region& team(Team team) { return teams_[team]; }
  /// Shared with the players that had its index before, so its groups need `Filter::only`.
  [[nodiscard]] Region& own(PlayerId player) { return own_[player.index()]; }

  /// For what no client may see, which is listed only while there is a witness. Null while there is none.
  [[nodiscard]] Region* unseen() { return witness_ != nullptr ? &unseen_ : nullptr; }

  /// The witness reads every page, and watches no region. It must come before the first page.
  void admit_witness(ClientReplicator& feed) { witness_ = &feed; }
  void dismiss_witness();
  [[nodiscard]] const ClientReplicator* witness() const { return witness_; }

  /// Makes the feed a reader of each page of the region that admits its player, now and until `unwatch`.
  void watch(Region& region, ClientReplicator& feed, Tick now);
  /// With no tick the feed is not told, for when it is about to go.
  void unwatch(Region& region, ClientReplicator& feed, std::optional<Tick> now);

  void stir(DependentRegion& satellite) {
    if (!std::exchange(satellite.stirred, true)) stirred_.push_back(&satellite);
  }
  /// For the caller to take.
  [[nodiscard]] std::vector<DependentRegion*>& stirred() { return stirred_; }

  /// A page of that group with room for an item of that size.
  Page& page_with_room(Region& region, const Filter& filter, Urgency urgency, std::uint32_t usual_bytes, Tick now);
  /// The page's array, for a change that `seal` must pick up.
  KeyedArray& edit(Page& page) {
    if (!page.array.staged()) edited_.push_back(&page);
    return page.array;
  }
  /// Encodes the step of each page that changed and wakes its readers. Retires pages that have long been empty.
  void seal(Tick now);

 private:
  struct Sweep {
    Tick due = 0;
    Page* page = nullptr;
  };

  Group& group(Region& region, const Filter& filter, Urgency urgency);
  Store<Page>& store_for(const Filter& filter) { return filter.only || filter.list != 0 ? small_pages_ : pages_; }
  Page& find_room(Group& home, std::uint32_t usual_bytes, Tick now);
  void tend(Page& page, Tick now);
  void retire(Page& page, Tick now);

  const Catalog& catalog_;
  Grid grid_;
  Tick history_ticks_;
  ClientReplicator* witness_ = nullptr;
  Region everywhere_;
  Region unseen_;
  std::vector<std::unique_ptr<Region>> cells_;
  std::array<Region, 256> teams_;
  std::vector<Region> own_;
  Store<Group> groups_;
  Store<Page> pages_;
  Store<Page> small_pages_;  ///< Of one list or one player, where little comes and goes.
  std::vector<Page*> edited_;
  std::vector<DependentRegion*> stirred_;
  Ring<Sweep> sweeps_;
  Scratch scratch_;
};

}  // namespace tidepool::detail
