#include "gameplay/navigation/mesh_navigator.hpp"

#include <DetourNode.h>

#include <algorithm>

#include "gameplay/navigation/tile_builder.hpp"

namespace tidepool::detail {
namespace {

/// Metres. No query looks farther, which keeps Detour's tile numbers within an int and its loops short.
constexpr float kFarthestLook = 1000;

dtPolyRef polygon_of(const NavPoint& point) { return static_cast<dtPolyRef>(point.region); }

/// Null for want of memory.
NavMeshPointer copy_of(const dtNavMesh& mesh) {
  NavMeshPointer copy(dtAllocNavMesh());
  if (!copy || dtStatusFailed(copy->init(mesh.getParams()))) return nullptr;
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile* tile = mesh.getTile(index);
    if (tile->header == nullptr) continue;
    auto* data = static_cast<unsigned char*>(dtAlloc(static_cast<std::size_t>(tile->dataSize), DT_ALLOC_PERM));
    if (data == nullptr) return nullptr;
    std::copy_n(tile->data, tile->dataSize, data);
    copy->addTile(data, tile->dataSize, DT_TILE_FREE_DATA, mesh.getTileRef(tile), nullptr);
  }
  return copy;
}

}  // namespace

Result<std::shared_ptr<MeshNavigator>> MeshNavigator::make(const Tiling& tiling) {
  std::vector<MeshGate> gates;
  auto mesh = build_tiles(tiling, gates);
  if (!mesh) return mesh.error();
  auto navigator = std::make_shared<MeshNavigator>(std::move(*mesh), std::move(gates), tiling);
  if (!navigator->islands_.any()) {
    return Error{ErrorCode::bad_declaration,
                 "nothing in it can be walked on, expected a floor that faces up, is no steeper than "
                 "navigation.max_slope and has room for agent_radius and agent_height: check the mesh's axes and "
                 "units, or set navigation.enabled = false"};
  }
  if (dtStatusFailed(navigator->query_->init(navigator->mesh_.get(), static_cast<int>(tiling.config().search_limit)))) {
    return Error{ErrorCode::limit_reached, "there is no memory for its path searches"};
  }
  return navigator;
}

MeshNavigator::MeshNavigator(NavMeshPointer mesh, std::vector<MeshGate> gates, const Tiling& tiling)
    : mesh_(std::move(mesh)),
      gates_(std::move(gates)),
      islands_(*mesh_, tiling),
      corridor_(std::max(tiling.config().search_limit, 64U)) {
  filter_.setIncludeFlags(kWalkableFlag);
  filter_.setExcludeFlags(kShutFlags);
}

MeshNavigator::MeshNavigator(std::shared_ptr<dtNavMesh> mesh, const MeshNavigator& other)
    : mesh_(std::move(mesh)),
      gates_(other.gates_),
      islands_(*mesh_, other.islands_),
      filter_(other.filter_),
      corridor_(other.corridor_.size()) {}

std::shared_ptr<Navigator> MeshNavigator::clone() const {
  std::shared_ptr<dtNavMesh> mesh = gates_.empty() ? mesh_ : copy_of(*mesh_);
  if (!mesh) return nullptr;
  auto twin = std::make_shared<MeshNavigator>(std::move(mesh), *this);
  return dtStatusFailed(twin->query_->init(twin->mesh_.get(), query_->getNodePool()->getMaxNodes())) ? nullptr : twin;
}

void MeshNavigator::set_gate(std::size_t index, bool open) {
  if (index >= gates_.size() || gates_[index].polygons.empty() || std::exchange(gates_[index].open, open) == open)
    return;
  for (const dtPolyRef polygon : gates_[index].polygons) {
    const int flags = flags_of(*mesh_, polygon) + (open ? -kOneShutGate : kOneShutGate);
    mesh_->setPolyFlags(polygon, static_cast<unsigned short>(flags));
  }
  shut_gates_ = open ? shut_gates_ - 1 : shut_gates_ + 1;
  ++revision_;
  islands_.forget_joins();
}

NavPoint MeshNavigator::out_of_gates(const NavPoint& point) {
  if (shut_gates_ == 0 || !is_shut(*mesh_, polygon_of(point))) return point;
  constexpr int kDoublings = 8;
  const dtQueryFilter through_gates;
  NavPoint best = point;
  float nearest = kFarthestLook;
  for (int i = 0; i < kDoublings; ++i) {
    const auto radius = static_cast<float>(1U << i);
    int count = 0;
    query_->findPolysAroundCircle(polygon_of(point), to_recast(point.position).data(), radius, &through_gates,
                                  corridor_.data(), nullptr, nullptr, &count, static_cast<int>(corridor_.size()));
    for (const dtPolyRef polygon : std::span(corridor_).first(static_cast<std::size_t>(count))) {
      const NavPoint place = nearest_on(polygon, point.position);
      if (is_shut(*mesh_, polygon) || length(place.position - point.position) >= nearest) continue;
      nearest = length(place.position - point.position);
      best = place;
    }
    if (nearest <= radius) break;
  }
  return best;
}

bool MeshNavigator::is_mine(const NavPoint& point) const {
  return is_finite(point.position) && mesh_->isValidPolyRef(polygon_of(point));
}

std::optional<NavPoint> MeshNavigator::locate(Vec3 point, float reach) {
  if (const bool sound = length(point) <= 2 * LevelMesh::kMaxCoordinate && reach >= 0; !sound) return {};
  reach = std::min(reach, kFarthestLook);
  dtPolyRef polygon = 0;
  RecastPoint nearest{};
  query_->findNearestPoly(to_recast(point).data(), RecastPoint{reach, reach, reach}.data(), &filter_, &polygon,
                          nearest.data());
  const Vec3 off = from_recast(nearest.data()) - point;
  // Detour takes any polygon whose box is within reach.
  if (polygon == 0 || std::max({std::abs(off.x), std::abs(off.y), std::abs(off.z)}) > reach) return {};
  return NavPoint{from_recast(nearest.data()), polygon};
}

bool MeshNavigator::is_straight(const NavPoint& from, const NavPoint& to, std::uint32_t& work) {
  float fraction = 0;
  RecastPoint normal{};
  int count = 0;
  query_->raycast(polygon_of(from), to_recast(from.position).data(), to_recast(to.position).data(), &filter_, &fraction,
                  normal.data(), corridor_.data(), &count, static_cast<int>(corridor_.size()));
  work += static_cast<std::uint32_t>(count);
  // Detour's raycast ignores height, so it may end on another storey.
  return fraction >= 1 && count > 0 && corridor_[static_cast<std::size_t>(count) - 1] == polygon_of(to);
}

PathFound MeshNavigator::find_path(const NavPoint& from, const NavPoint& to, std::span<Vec3> corners) {
  PathFound found;
  if (!is_mine(from) || !is_mine(to) || !islands_.joined(polygon_of(from), polygon_of(to))) return found;
  if (shut_gates_ > 0 && is_shut(*mesh_, polygon_of(to))) return found;
  if (corners.empty()) return {.end = PathEnd::partway};
  if (from.region == to.region || is_straight(from, to, found.work)) {
    corners[0] = to.position;
    return {.end = PathEnd::goal, .corners = 1, .work = found.work};
  }
  int count = 0;
  query_->findPath(polygon_of(from), polygon_of(to), to_recast(from.position).data(), to_recast(to.position).data(),
                   &filter_, corridor_.data(), &count, static_cast<int>(corridor_.size()));
  found.work += static_cast<std::uint32_t>(query_->getNodePool()->getNodeCount());
  // A search that gave up, and found nowhere nearer than its start, would do the same again.
  if (count < 2) return found;
  const dtPolyRef last = corridor_[static_cast<std::size_t>(count) - 1];
  RecastPoint end = to_recast(to.position);
  if (last != polygon_of(to)) query_->closestPointOnPoly(last, to_recast(to.position).data(), end.data(), nullptr);
  found.end = last == polygon_of(to) ? PathEnd::goal : PathEnd::partway;
  pull_corners(from, from_recast(end.data()), count, corners, found);
  return found;
}

void MeshNavigator::pull_corners(const NavPoint& from, Vec3 to, int count, std::span<Vec3> corners, PathFound& found) {
  int pulled = 0;
  query_->findStraightPath(to_recast(from.position).data(), to_recast(to).data(), corridor_.data(), count,
                           string_.data(), nullptr, entered_.data(), &pulled,
                           static_cast<int>(std::min<std::size_t>(corners.size(), kMostCorners)) + 1);
  // The first corner is the start.
  for (std::size_t i = 1; i < static_cast<std::size_t>(pulled); ++i) {
    const Vec3 corner = from_recast(&string_[3 * i]);
    // At the edge of a tile, it may have been rounded to just beside the opening.
    corners[found.corners++] = entered_[i] != 0 ? nearest_on(entered_[i], corner).position : corner;
  }
  if (found.corners == 0) corners[found.corners++] = to;
  if (length(flat(corners[found.corners - 1] - to)) > 1e-3F) found.end = PathEnd::partway;
}

NavPoint MeshNavigator::walk(const NavPoint& from, Vec3 toward) {
  // Split long steps, or Detour would slide round any obstacle that is small compared with the step.
  constexpr float kLongestStep = 0.5F;
  if (!is_mine(from)) return from;
  NavPoint at = out_of_gates(from);
  const Vec3 way = flat(toward - at.position);
  const float distance = length(way);
  if (!std::isnormal(distance)) return at;
  if (distance <= kLongestStep) return short_step(at, way);
  for (auto steps = static_cast<int>(std::min(distance, kFarthestLook) / kLongestStep) + 1; steps > 0; --steps) {
    const Vec3 left = flat(toward - at.position);
    const NavPoint next = short_step(at, left * std::min(1.0F, kLongestStep / length(left)));
    if (next.position == at.position) break;
    at = next;
  }
  return at;
}

NavPoint MeshNavigator::nearest_on(dtPolyRef polygon, Vec3 point) const {
  RecastPoint level{}, ground{};
  query_->closestPointOnPolyBoundary(polygon, to_recast(point).data(), level.data());
  query_->closestPointOnPoly(polygon, level.data(), ground.data(), nullptr);
  level[1] = ground[1];
  return {from_recast(level.data()), polygon};
}

NavPoint MeshNavigator::short_step(const NavPoint& from, Vec3 step) {
  const Vec3 toward = from.position + step;
  const auto miss = [&](const NavPoint& place) { return length(flat(place.position - toward)); };
  RecastPoint end{};
  int count = 0;
  query_->moveAlongSurface(polygon_of(from), to_recast(from.position).data(), to_recast(toward).data(), &filter_,
                           end.data(), corridor_.data(), &count, static_cast<int>(corridor_.size()));
  NavPoint best = from;
  if (count > 0) {
    const NavPoint moved = nearest_on(corridor_[static_cast<std::size_t>(count) - 1], from_recast(end.data()));
    if (miss(moved) < miss(best)) best = moved;
  }
  if (miss(best) <= length(step) / 2) return best;
  // Detour treats a tile's whole edge as open if any of it is. For a step along or into the closed part, it finds
  // neither a polygon nor that wall, and returns another wall.
  constexpr int kMostNear = 32;
  constexpr float kPortalRounding = 0.06F;  // Metres. Detour keeps the ends of an opening in 255ths of an edge.
  query_->findLocalNeighbourhood(polygon_of(from), to_recast(from.position).data(), length(step) + kPortalRounding,
                                 &filter_, corridor_.data(), nullptr, &count, kMostNear);
  for (const dtPolyRef polygon : std::span(corridor_).first(static_cast<std::size_t>(count))) {
    if (const NavPoint near = nearest_on(polygon, toward); miss(near) < miss(best)) best = near;
  }
  return best;
}

std::optional<NavPoint> MeshNavigator::place_joined_to(const NavPoint& centre, Vec3 point, float rise) {
  RecastPoint place = to_recast(point);
  int count = 0;
  query_->queryPolygons(place.data(), RecastPoint{0, rise, 0}.data(), &filter_, corridor_.data(), &count,
                        static_cast<int>(corridor_.size()));
  std::optional<NavPoint> best;
  for (const dtPolyRef polygon : std::span(corridor_).first(static_cast<std::size_t>(count))) {
    float height = 0;
    if (!islands_.joined(polygon, polygon_of(centre))) continue;
    if (dtStatusFailed(query_->getPolyHeight(polygon, place.data(), &height))) continue;
    if (std::abs(height - point.z) > rise) continue;
    rise = std::abs(height - point.z);
    best = {{point.x, point.y, height}, polygon};
  }
  return best;
}

// Detour's own random point takes no seed, and does not stay within the radius.
NavPoint MeshNavigator::random_point(const NavPoint& centre, float radius, Random& random) {
  constexpr int kTries = 32;
  if (!is_mine(centre) || !(radius > 0)) return centre;
  radius = std::min(radius, LevelMesh::kMaxCoordinate);
  const NavPoint start = out_of_gates(centre);
  for (int i = 1; i <= kTries; ++i) {
    const Vec3 offset{random.between(-1, 1), random.between(-1, 1), 0};
    const auto place =
        dot(offset, offset) <= 1 ? place_joined_to(start, centre.position + offset * radius, radius + 1) : std::nullopt;
    if (place) return *place;
    // After many misses, the floor is probably much smaller than the circle.
    if (i >= kTries / 2) radius *= 0.6F;
  }
  return centre;
}

}  // namespace tidepool::detail
