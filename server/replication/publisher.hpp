// The commit: turns what changed in the world in one tick into changes of keyed arrays.
#pragma once

#include "server/replication/lister.hpp"

namespace tidepool::detail {

class Publisher {
 public:
  Publisher(const Catalog& catalog, PageTable& pages, Satellites& satellites);
  void reserve(const Room& room);
  /// Makes the replicas of the pool's first rows.
  void reserve(const Archetype& pool, std::size_t rows);

  /// Its cost follows `changed`, and the actors whose lines were moving.
  void publish(std::span<Life* const> changed, Tick now);
  /// Until `end_lives`, those that ended in this tick are still listed.
  [[nodiscard]] Replicas& replicas() { return replicas_; }
  void end_lives();

 private:
  void look_ahead(std::span<Life* const> next);
  void begin(const Life& life, Replica& replica, Tick now);
  void update(const Life& life, Replica& replica, Tick now);
  void update_secret(const Life& life, Replica::Extras& extras, Tick now);
  bool follow_position(const Life& life, Replica& replica, Tick now, Line& next) const;
  bool follow_rotation(const Life& life, Replica& replica, Tick now, Line& next) const;
  /// Leaves the life's words of that item in `words_`, as clients would read them. True if they differ from the item's.
  bool snap(const Life& life, const KeyedItem& item);
  /// Encodes the difference and makes it the item's state.
  Change apply(KeyedItem& item, Pieces pieces, const Motion& next, Tick now);
  /// True if the life must be listed in another cell.
  bool rehome(const Life& life, Replica& replica) const;
  [[nodiscard]] Fine3 declared_rate(const Life& life) const;

  const Catalog& catalog_;
  const Space& space_;
  PageTable& pages_;
  Replicas replicas_;
  Lister lister_;
  LineFitter::Limits position_limits_, yaw_limits_, tilt_limits_;
  std::vector<const Life*> moving_, was_moving_, to_relist_, ended_;
  std::vector<Word> words_;
};

}  // namespace tidepool::detail
