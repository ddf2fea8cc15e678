// The connected components of a navmesh, which show without a search that a goal cannot be reached.
#pragma once

#include "gameplay/navigation/detour.hpp"
#include "gameplay/navigation/tiling.hpp"

namespace tidepool::detail {

class Islands {
 public:
  /// Recast sees only surfaces, so it finds floor inside a tall box. This marks such islands as not walkable.
  Islands(dtNavMesh& mesh, const Tiling& tiling);

  /// False if every island was inside a solid.
  [[nodiscard]] bool any() const { return any_; }
  /// Detour gives an edge between tiles at most four links, so further neighbours are linked in one direction only.
  /// Returns a place where that happened, if there is one.
  [[nodiscard]] std::optional<Vec3> one_way() const { return one_way_; }
  [[nodiscard]] bool joined(dtPolyRef one, dtPolyRef other) const {
    return islands_[index_of(one)] == islands_[index_of(other)];
  }

 private:
  [[nodiscard]] std::size_t index_of(dtPolyRef polygon) const {
    return firsts_[mesh_.decodePolyIdTile(polygon)] + mesh_.decodePolyIdPoly(polygon);
  }
  /// Returns every polygon that is connected to `first`.
  std::vector<dtPolyRef> flood(dtPolyRef first);
  [[nodiscard]] bool leads_to(dtPolyRef from, dtPolyRef to) const;
  [[nodiscard]] Vec3 middle_of(dtPolyRef polygon) const;

  const dtNavMesh& mesh_;
  std::vector<std::size_t> firsts_;  ///< By tile: where its polygons start in `islands_`.
  std::vector<dtPolyRef> islands_;   ///< By polygon: the first of its island.
  bool any_ = false;
  std::optional<Vec3> one_way_;
};

}  // namespace tidepool::detail
