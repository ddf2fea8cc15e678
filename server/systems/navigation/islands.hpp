// Which polygons of a navmesh are joined, so that no search is needed to learn that there is no way.
#pragma once

#include "server/systems/navigation/detour.hpp"
#include "server/systems/navigation/tiling.hpp"

namespace tidepool::detail {

class Islands {
 public:
  /// Recast sees only surfaces, so it finds floor inside a tall box. This takes the flags off such islands.
  Islands(dtNavMesh& mesh, const Tiling& tiling);

  /// False if all were inside something.
  [[nodiscard]] bool any() const { return any_; }
  [[nodiscard]] bool joined(dtPolyRef one, dtPolyRef other) const {
    return islands_[index_of(one)] == islands_[index_of(other)];
  }

 private:
  [[nodiscard]] std::size_t index_of(dtPolyRef polygon) const {
    return firsts_[mesh_.decodePolyIdTile(polygon)] + mesh_.decodePolyIdPoly(polygon);
  }
  /// Gives all that are joined to it.
  std::vector<dtPolyRef> flood(dtPolyRef first);
  [[nodiscard]] Vec3 middle_of(dtPolyRef polygon) const;

  const dtNavMesh& mesh_;
  std::vector<std::size_t> firsts_;  ///< By tile: where its polygons start in `islands_`.
  std::vector<dtPolyRef> islands_;   ///< By polygon: the first of its island.
  bool any_ = false;
};

}  // namespace tidepool::detail
