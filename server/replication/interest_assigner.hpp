// Keeps each life in the arrays of its audience, and in no others.
#pragma once

#include "server/replication/dependent_regions.hpp"
#include "server/replication/reference_filter.hpp"

namespace tidepool::detail {

class InterestAssigner {
 public:
  InterestAssigner(const Catalog& catalog, PageTable& pages, Replicas& replicas, DependentRegions& satellites,
                   ReferenceFilter& references)
      : catalog_(catalog), pages_(pages), replicas_(replicas), satellites_(satellites), references_(references) {}

  /// For the life and all that is attached to it. Every replica must be up to date with this tick.
  void relist(const Entity& entity, Tick now);
  /// Ends the life in each array that lists it.
  void end(const Entity& entity);

 private:
  /// Leaves `listing` in that group, or in none if `region` is null.
  void move(Listing& listing, const KeyedItem& item, Region* region, const Filter& filter, Urgency urgency, Tick now);
  /// Lists the shared part, or else its copies, for `audience_` and `filter_`.
  void place(const Entity& entity, Replica& replica, Region* region, Urgency urgency, Tick now);
  void place_copies(Replica& replica, Region* region, Urgency urgency, Tick now);
  void relist_item(const Entity& item, Tick now);
  [[nodiscard]] Urgency urgency_of(const Archetype& pool, Urgency otherwise) const;
  void relist_shown(Replica& replica, Tick now);
  Region* main_region(const Entity& entity);

  const Catalog& catalog_;
  PageTable& pages_;
  Replicas& replicas_;
  DependentRegions& satellites_;
  ReferenceFilter& references_;
  Audience audience_;
  Filter filter_;
};

}  // namespace tidepool::detail
