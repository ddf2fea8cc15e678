// Keeps each entity in the pages of its audience, and in no others.
#pragma once

#include "server/replication/dependent_regions.hpp"
#include "server/replication/reference_filter.hpp"

namespace tidepool::detail {

/// Chooses the pages for an entity from its visibility, owner, team and cell, and moves it when those change.
class InterestAssigner {
 public:
  InterestAssigner(const Catalog& catalog, PageTable& pages, Replicas& replicas, DependentRegions& dependents,
                   ReferenceFilter& references)
      : catalog_(catalog), pages_(pages), replicas_(replicas), dependents_(dependents), references_(references) {}

  /// Moves the entity, and all that is attached to it, to the right pages. Every replica must be up to date.
  void relist(const Entity& entity, Tick now);
  /// Ends the entity in each array that lists it.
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
  DependentRegions& dependents_;
  ReferenceFilter& references_;
  Audience audience_;
  Filter filter_;
};

}  // namespace tidepool::detail
