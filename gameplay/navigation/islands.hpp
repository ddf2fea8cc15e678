// The connected components of a navmesh, which show without a search that a goal cannot be reached.
#pragma once

#include "gameplay/navigation/detour.hpp"
#include "gameplay/navigation/tiling.hpp"

namespace tidepool::detail {

class Islands {
 public:
  /// Recast sees only surfaces, so it finds floor inside a tall box. This marks such islands as not walkable.
  Islands(dtNavMesh& mesh, const Tiling& tiling);
  /// For a copy of the other's navmesh.
  Islands(const dtNavMesh& mesh, Islands other) : Islands(std::move(other)) { mesh_ = &mesh; }

  /// False if every island was inside a solid.
  [[nodiscard]] bool any() const { return any_; }
  /// Detour gives an edge between tiles at most four links, so further neighbours are linked in one direction only.
  /// Returns a place where that happened, if there is one.
  [[nodiscard]] std::optional<Vec3> one_way() const { return one_way_; }
  /// Whether there is a way between them, with the gates as they are.
  [[nodiscard]] bool joined(dtPolyRef one, dtPolyRef other);
  /// Call it when a polygon has been opened or shut.
  void forget_joins() { stale_ = true; }

 private:
  [[nodiscard]] std::size_t index_of(dtPolyRef polygon) const {
    return firsts_[mesh_->decodePolyIdTile(polygon)] + mesh_->decodePolyIdPoly(polygon);
  }
  /// Makes a zone of `first` and all that is connected to it through no gate. A polygon in a gate is a zone alone.
  void flood(dtPolyRef first);
  /// Makes islands of the zones that open seams connect.
  void join_zones();
  /// Returns the zone that stands for the polygon's island.
  std::uint32_t island_of(dtPolyRef polygon);
  [[nodiscard]] bool leads_to(dtPolyRef from, dtPolyRef to) const;
  [[nodiscard]] Vec3 middle_of(dtPolyRef polygon) const;

  const dtNavMesh* mesh_;
  std::vector<std::size_t> firsts_;              ///< By tile: where its polygons start in `zones_`.
  std::vector<std::uint32_t> zones_;             ///< By polygon. Zero until it is flooded.
  std::vector<std::uint32_t> parents_{0};        ///< By zone: a union-find forest, with a tree for each island.
  std::vector<std::array<dtPolyRef, 2>> seams_;  ///< The neighbours that lie in different zones.
  bool stale_ = false;
  bool any_ = false;
  std::optional<Vec3> one_way_;
};

}  // namespace tidepool::detail
