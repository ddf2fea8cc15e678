// The stock navigator: Detour's queries over a navmesh. A point's region is its polygon.
#pragma once

#include <DetourNavMeshQuery.h>

#include "gameplay/navigation/islands.hpp"

namespace tidepool::detail {

class MeshNavigator final : public Navigator {
 public:
  static Result<std::shared_ptr<MeshNavigator>> make(const Tiling& tiling);
  MeshNavigator(NavMeshPointer mesh, std::vector<MeshGate> gates, const Tiling& tiling);
  /// With the other's navmesh, or a copy of it.
  MeshNavigator(std::shared_ptr<dtNavMesh> mesh, const MeshNavigator& other);

  [[nodiscard]] const Islands& islands() const { return islands_; }

  std::optional<NavPoint> locate(Vec3 point, float reach) override;
  PathFound find_path(const NavPoint& from, const NavPoint& to, std::span<Vec3> corners) override;
  NavPoint walk(const NavPoint& from, Vec3 toward) override;
  NavPoint random_point(const NavPoint& centre, float radius, Random& random) override;
  void set_gate(std::size_t index, bool open) override;
  [[nodiscard]] std::uint32_t revision() const override { return revision_; }
  [[nodiscard]] std::shared_ptr<Navigator> clone() const override;

 private:
  static constexpr int kMostCorners = 256;

  [[nodiscard]] bool is_mine(const NavPoint& point) const;
  /// Whether the straight line stays on the navmesh. Adds the number of polygons that it crossed to `work`.
  bool is_straight(const NavPoint& from, const NavPoint& to, std::uint32_t& work);
  /// Finds the path's corners by string pulling through the first `count` polygons of `corridor_`.
  void pull_corners(const NavPoint& from, Vec3 to, int count, std::span<Vec3> corners, PathFound& found);
  /// Returns the polygon's nearest point, by horizontal distance.
  [[nodiscard]] NavPoint nearest_on(dtPolyRef polygon, Vec3 point) const;
  /// Returns the point itself unless it is in a shut gate, and then the nearest open place that no wall cuts it off
  /// from.
  NavPoint out_of_gates(const NavPoint& point);
  NavPoint short_step(const NavPoint& from, Vec3 step);
  /// A place straight above or below, at most `rise` away, that is joined to `centre`.
  std::optional<NavPoint> place_joined_to(const NavPoint& centre, Vec3 point, float rise);

  std::shared_ptr<dtNavMesh> mesh_;  ///< Clones share it unless it has gates, whose state it holds.
  std::vector<MeshGate> gates_;
  std::size_t shut_gates_ = 0;
  std::uint32_t revision_ = 1;
  Islands islands_;
  RecastOwned<dtNavMeshQuery, dtFreeNavMeshQuery> query_{dtAllocNavMeshQuery()};
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_;
  std::array<float, std::size_t{3} * (kMostCorners + 1)> string_{};
  std::array<dtPolyRef, kMostCorners + 1> entered_{};  ///< The polygon that is entered at each corner.
};

}  // namespace tidepool::detail
