#include "gameplay/navigation/tiling.hpp"

#include <Recast.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

Result<Bounds> extent_of(const LevelMesh& mesh) {
  constexpr float kFar = std::numeric_limits<float>::max();
  Bounds extent{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t index : triangle) {
      // The mesh of a game that brings its own geometry has not been validated yet.
      if (index >= mesh.vertices.size() || !is_finite(mesh.vertices[index])) {
        return Error{ErrorCode::bad_declaration,
                     "its mesh uses vertex " + number(index) + ", which is missing or not finite"};
      }
      extent = {least_of(extent.min, mesh.vertices[index]), greatest_of(extent.max, mesh.vertices[index])};
    }
  }
  return extent;
}

}  // namespace

Result<Tiling> Tiling::make(const LevelConfig& level, const Bounds& world, int shift) {
  const NavigationConfig& config = level.navigation;
  const auto whole = extent_of(level.mesh);
  if (!whole) return whole.error();
  // The bounds limit actors' centres, so a floor may lie somewhat under them.
  Bounds extent{greatest_of(whole->min, world.min - Vec3{0, 0, config.agent_height / 2}),
                least_of(whole->max, world.max)};
  const Vec3 size = extent.max - extent.min;
  if (size.x <= 0 || size.y <= 0 || size.z < 0) {
    return Error{ErrorCode::bad_declaration,
                 "nothing in it can be walked on: its mesh has no floor within the world's bounds"};
  }
  const float tallest = RC_SPAN_MAX_HEIGHT * config.cell_height - 2 * config.agent_height;
  if (size.z > tallest) {
    return Error{ErrorCode::limit_reached, "it is " + number(std::ceil(size.z)) + " m high, and its navmesh can be " +
                                               number(std::floor(tallest)) + ": raise navigation.cell_height"};
  }
  if (const float reach = std::max({-extent.min.x, -extent.min.y, extent.max.x, extent.max.y}); reach > kFarthest) {
    return Error{ErrorCode::limit_reached, "it reaches " + number(std::ceil(reach)) +
                                               " m from the origin, and a navmesh can reach " + number(kFarthest) +
                                               ": move it, or set navigation.enabled = false"};
  }
  const float early = static_cast<float>(shift) * config.cell_size;
  const double side = kTileCells * config.cell_size;
  const double along_x = std::ceil((size.x + early) / side), along_y = std::ceil((size.y + early) / side);
  if (along_x * along_y > kMaxTiles) {
    return Error{ErrorCode::limit_reached, "it is " + number(std::ceil(size.x)) + " by " + number(std::ceil(size.y)) +
                                               " m, which takes " + number(along_x * along_y) +
                                               " navmesh tiles, expected at most " + number(kMaxTiles) +
                                               ": raise navigation.cell_size, or check the mesh's units"};
  }
  // Heights are rounded up to cells. This way the lowest floor, and each that is whole cells above it, loses little.
  extent.min.z -= 0.95F * config.cell_height;
  return Tiling(level, extent, extent.min - Vec3{early, early, 0}, static_cast<int>(along_x),
                static_cast<int>(along_y));
}

Tiling::Tiling(const LevelConfig& level, const Bounds& extent, Vec3 origin, int along_x, int along_y)
    : level_(&level),
      extent_(extent),
      origin_(origin),
      along_x_(along_x),
      along_y_(along_y),
      triangles_(static_cast<std::size_t>(count())) {
  const float border = static_cast<float>(border_cells()) * config().cell_size;
  for (std::uint32_t triangle = 0; triangle < level.mesh.triangles.size(); ++triangle) {
    const auto [a, b, c] = corners_of(triangle);
    const Vec3 low = least_of(a, least_of(b, c)), high = greatest_of(a, greatest_of(b, c));
    const int first = tile_at(low.x - border, low.y - border), last = tile_at(high.x + border, high.y + border);
    for (int x = x_of(first); x <= x_of(last); ++x) {
      for (int tile = x * along_y_ + y_of(first); tile <= x * along_y_ + y_of(last); ++tile) {
        triangles_[static_cast<std::size_t>(tile)].push_back(triangle);
      }
    }
  }
}

int Tiling::radius_cells() const {
  return static_cast<int>(std::ceil(config().agent_radius / config().cell_size - 1e-3F));
}

int Tiling::tile_at(float x, float y) const {
  const auto along = [this](float offset, int tiles) {
    return static_cast<int>(std::clamp(offset / tile_size(), 0.0F, static_cast<float>(tiles - 1)));
  };
  return along(x - origin_.x, along_x_) * along_y_ + along(y - origin_.y, along_y_);
}

std::array<Vec3, 3> Tiling::corners_of(std::uint32_t triangle) const {
  const LevelMesh& mesh = level_->mesh;
  const auto [a, b, c] = mesh.triangles[triangle];
  return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

bool Tiling::is_inside_solid(Vec3 point) const {
  std::vector<std::pair<float, int>> crossings;  // The height, and 1 on the way in or -1 on the way out.
  for (const std::uint32_t triangle : triangles_of(tile_at(point.x, point.y))) {
    const auto [a, b, c] = corners_of(triangle);
    const Vec3 weights{cross(b - point, c - point).z, cross(c - point, a - point).z, cross(a - point, b - point).z};
    const bool faces_up = std::min({weights.x, weights.y, weights.z}) > 0;
    if (!faces_up && std::max({weights.x, weights.y, weights.z}) >= 0) continue;
    const float height = dot(weights, {a.z, b.z, c.z}) / (weights.x + weights.y + weights.z);
    if (height > point.z) crossings.emplace_back(height, faces_up ? -1 : 1);
  }
  std::ranges::sort(crossings);
  int depth = 0;
  for (const auto& crossing : crossings) {
    depth += crossing.second;
    if (depth < 0) return true;
  }
  return false;
}

}  // namespace tidepool::detail
