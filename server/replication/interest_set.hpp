// The regions that one client watches, kept in step with its player's viewpoint and team.
#pragma once

#include "server/replication/client_replicator.hpp"
#include "server/replication/page_table.hpp"

namespace tidepool::detail {

class InterestSet {
 public:
  InterestSet(PageTable& pages, ClientReplicator& feed, Tick now);
  InterestSet(const InterestSet&) = delete;
  InterestSet& operator=(const InterestSet&) = delete;
  ~InterestSet();

  void look(Vec3 eye, Team team, Tick now);
  /// For a player that is in no level.
  void close_eyes(Tick now);
  /// Viewers with nearly the same number watch mostly the same cells.
  [[nodiscard]] std::uint32_t whereabouts() const { return cells_.empty() ? 0 : cells_.front(); }

 private:
  void move_eye(Vec3 eye, Tick now);

  PageTable& pages_;
  ClientReplicator& feed_;
  Team team_ = 0;
  Vec3 eye_;
  float safe_distance_ = -1;  ///< The cells in view cannot change until the eye is further than this from `eye_`.
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> next_cells_;
};

}  // namespace tidepool::detail
