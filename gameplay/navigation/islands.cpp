#include "gameplay/navigation/islands.hpp"

#include <numeric>
#include <utility>

namespace tidepool::detail {

Islands::Islands(dtNavMesh& mesh, const Tiling& tiling) : mesh_(&mesh) {
  std::vector<dtPolyRef> all;
  for (int index = 0; index < mesh_->getMaxTiles(); ++index) {
    const dtMeshTile* tile = mesh_->getTile(index);
    firsts_.push_back(all.size());
    for (int i = 0; tile->header != nullptr && i < tile->header->polyCount; ++i) {
      all.push_back(mesh_->getPolyRefBase(tile) | static_cast<dtPolyRef>(i));
    }
  }
  zones_.resize(all.size());
  for (const dtPolyRef polygon : all) {
    if (zones_[index_of(polygon)] == 0) flood(polygon);
  }
  join_zones();
  // A little aside, to miss the diagonal of a box's lid.
  const Vec3 above{0.0137F, 0.0059F, tiling.config().agent_height / 2};
  // Require every polygon to be buried, since the floor under a bridge with no underside looks buried too.
  std::vector<bool> buried(parents_.size(), true);
  for (const dtPolyRef polygon : all) {
    if (buried[island_of(polygon)]) buried[island_of(polygon)] = tiling.is_inside_solid(middle_of(polygon) + above);
  }
  for (const dtPolyRef polygon : all) {
    if (buried[island_of(polygon)]) {
      mesh.setPolyFlags(polygon, 0);
    } else {
      any_ = true;
    }
  }
}

void Islands::flood(dtPolyRef first) {
  const auto zone = static_cast<std::uint32_t>(parents_.size());
  parents_.push_back(zone);
  std::vector<dtPolyRef> found{first};
  zones_[index_of(first)] = zone;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh_->getTileAndPolyByRefUnsafe(found[i], &tile, &polygon);
    for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
      const dtPolyRef next = tile->links[link].ref;
      if (!leads_to(next, found[i])) {
        one_way_ = middle_of(found[i]);
      } else if (((polygon->flags | flags_of(*mesh_, next)) & kGatedFlag) != 0) {
        if (found[i] < next) seams_.push_back({found[i], next});
      } else if (std::exchange(zones_[index_of(next)], zone) != zone) {
        found.push_back(next);
      }
    }
  }
}

void Islands::join_zones() {
  std::iota(parents_.begin(), parents_.end(), 0U);
  for (const auto& [one, other] : seams_) {
    if (is_shut(*mesh_, one) || is_shut(*mesh_, other)) continue;
    const std::uint32_t island = island_of(one);
    parents_[island_of(other)] = island;
  }
}

std::uint32_t Islands::island_of(dtPolyRef polygon) {
  std::uint32_t zone = zones_[index_of(polygon)];
  while (parents_[zone] != zone) {
    parents_[zone] = parents_[parents_[zone]];
    zone = parents_[zone];
  }
  return zone;
}

bool Islands::joined(dtPolyRef one, dtPolyRef other) {
  if (std::exchange(stale_, false)) join_zones();
  return island_of(one) == island_of(other);
}

bool Islands::leads_to(dtPolyRef from, dtPolyRef to) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  mesh_->getTileAndPolyByRefUnsafe(from, &tile, &polygon);
  unsigned link = polygon->firstLink;
  while (link != DT_NULL_LINK && tile->links[link].ref != to) link = tile->links[link].next;
  return link != DT_NULL_LINK;
}

Vec3 Islands::middle_of(dtPolyRef polygon) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* shape = nullptr;
  mesh_->getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
  Vec3 sum{};
  for (int i = 0; i < shape->vertCount; ++i) sum = sum + from_recast(tile->verts + std::size_t{3} * shape->verts[i]);
  return sum * (1 / static_cast<float>(shape->vertCount));
}

}  // namespace tidepool::detail
