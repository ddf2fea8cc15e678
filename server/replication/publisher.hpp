// The commit: turns what changed in the world in one tick into changes of keyed arrays.
#pragma once

#include "server/replication/interest_assigner.hpp"

namespace tidepool::detail {

class Publisher {
 public:
  Publisher(WorldState& world, PageTable& pages, DependentRegions& satellites);
  void reserve(const Room& room);
  /// Makes the replicas of the pool's first rows.
  void reserve(const Archetype& pool, std::size_t rows);

  /// Its cost follows `changed`, and the actors whose lines were moving.
  void publish(std::span<Entity* const> changed, Tick now);
  /// Until `end_lives`, those that ended in this tick are still listed.
  [[nodiscard]] Replicas& replicas() { return replicas_; }
  void end_lives();

 private:
  /// A life that needs more than a look at its lines.
  struct Pending {
    const Entity* entity = nullptr;
    Replica* replica = nullptr;
    Pieces strayed = 0;  ///< The lines that do not hold.
  };
  static constexpr std::size_t kBatch = 16;

  /// Null for a life that has just begun, whose replica may not exist yet.
  Replica* fetch(const Entity& entity);
  /// Notes the motion on those of its lines that hold, and gives the others.
  Pieces follow(const Entity& entity, Replica& replica, Tick now) const;
  bool rotation_holds(const Entity& entity, Replica& replica, Tick now) const;
  /// Gives how many of them had lines that moved.
  std::size_t sift(std::span<Entity* const> changed, Tick now);
  void commit(std::span<const Pending> batch, Tick now);
  void begin(const Entity& entity, Replica& replica, Tick now);
  void update(const Entity& entity, Replica& replica, Pieces strayed, Tick now);
  void update_secret(const Entity& entity, Replica::Extras& extras, Tick now);
  /// Each is true if `next` differs from the line before.
  bool fit_position(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const;
  bool fit_rotation(const Entity& entity, Replica& replica, Tick now, LinearSegment& next) const;
  /// Leaves the life's words of that item in `words_`, as clients would read them. True if they differ from the item's.
  bool snap(const Entity& entity, const KeyedItem& item);
  /// Whether a public reference in `words_` differs from the item's.
  bool changes_reference(const KeyedItem& item);
  /// True if the life must be listed in another cell.
  bool rehome(const Entity& entity, Replica& replica) const;
  [[nodiscard]] Fine3 declared_rate(const Entity& entity) const;

  const Catalog& catalog_;
  const Space& space_;
  PageTable& pages_;
  Replicas replicas_;
  ReferenceFilter references_;
  InterestAssigner lister_;
  SegmentLimits position_limits_, yaw_limits_, tilt_limits_;
  std::vector<const Entity*> moving_, was_moving_, to_relist_, ended_;
  std::vector<const Entity*> to_check_;  ///< Their references have changed, or they have copies to bring up to date.
  std::vector<Word> words_;
};

}  // namespace tidepool::detail
