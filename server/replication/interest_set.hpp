// The regions that one client watches: its own, the global one, its team's, and the cells around its viewpoint.
#pragma once

#include "server/replication/client_replicator.hpp"
#include "server/replication/page_table.hpp"

namespace tidepool::detail {

/// Subscribes and unsubscribes a client as its player moves or changes team.
class InterestSet {
 public:
  InterestSet(PageTable& pages, ClientReplicator& replicator, Tick now);
  InterestSet(const InterestSet&) = delete;
  InterestSet& operator=(const InterestSet&) = delete;
  ~InterestSet();

  void update(Vec3 eye, Team team, Tick now);
  /// Stops watching the team and all cells, for a player that is in no level.
  void clear(Tick now);
  /// A sort key: clients with nearly the same number watch mostly the same cells.
  [[nodiscard]] std::uint32_t locality() const { return cells_.empty() ? 0 : cells_.front(); }

 private:
  void move_eye(Vec3 eye, Tick now);

  PageTable& pages_;
  ClientReplicator& replicator_;
  Team team_ = 0;
  Vec3 eye_;
  float safe_distance_ = -1;  ///< The cells in view cannot change until the eye is further than this from `eye_`.
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> next_cells_;
};

}  // namespace tidepool::detail
