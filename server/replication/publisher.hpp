// The commit at the end of a tick: turns what changed in the world into changes of pages.
#pragma once

#include "server/replication/interest_assigner.hpp"

namespace tidepool::detail {

/// Compares each changed entity with its `Replica`, encodes the difference once, and stages it in the entity's pages.
class Publisher {
 public:
  Publisher(WorldState& world, PageTable& pages, DependentRegions& dependents);
  void reserve(const ReserveSizes& sizes);
  /// Makes the replicas of the pool's first rows.
  void reserve(const Archetype& pool, std::size_t rows);

  /// Its cost depends only on `changed`, and on the actors whose segments were moving.
  void publish(std::span<Entity* const> changed, Tick now);
  /// Until `end_entities`, those that ended in this tick are still listed.
  [[nodiscard]] Replicas& replicas() { return replicas_; }
  void end_entities();

 private:
  /// An entity that has changed in some way that its segments do not predict.
  struct Pending {
    const Entity* entity = nullptr;
    Replica* replica = nullptr;
    Pieces strayed = 0;  ///< The segments that do not hold.
  };
  static constexpr std::size_t kBatch = 16;

  /// Null for an entity that has just begun, whose replica may not exist yet.
  Replica* fetch(const Entity& entity);
  /// Checks the entity's motion against its segments, and gives those that it has strayed from.
  Pieces follow(const Entity& entity, Replica& replica, Tick now) const;
  bool rotation_holds(const Entity& entity, Replica& replica, Tick now) const;
  /// Commits the entities that did more than move along their segments. Gives how many of all had moving segments.
  std::size_t commit_changed(std::span<Entity* const> changed, Tick now);
  void commit(std::span<const Pending> batch, Tick now);
  void begin(const Entity& entity, Replica& replica, Tick now);
  void update(const Entity& entity, Replica& replica, Pieces strayed, Tick now);
  void update_owner_only(const Entity& entity, Replica::Extras& extras, Tick now);
  /// Each is true if `next` differs from the segment before.
  bool fit_position(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const;
  bool fit_rotation(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const;
  /// Rounds the entity's fields into `words_`, as clients would read them. True if they differ from the item's.
  bool snap(const Entity& entity, const KeyedItem& item);
  /// Whether a public reference in `words_` differs from the item's.
  bool changes_reference(const KeyedItem& item);
  /// True if the entity must be listed in another cell.
  bool change_cell(const Entity& entity, Replica& replica) const;
  [[nodiscard]] Fine3 declared_rate(const Entity& entity) const;

  const Catalog& catalog_;
  const Space& space_;
  PageTable& pages_;
  Replicas replicas_;
  ReferenceFilter references_;
  InterestAssigner assigner_;
  SegmentLimits position_limits_, yaw_limits_, tilt_limits_;
  std::vector<const Entity*> moving_, was_moving_, to_relist_, ended_;
  std::vector<const Entity*> to_check_;  ///< Their references have changed, or they have copies to bring up to date.
  std::vector<Word> words_;
};

}  // namespace tidepool::detail
