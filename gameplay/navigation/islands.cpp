#include "gameplay/navigation/islands.hpp"

#include <algorithm>
#include <utility>

namespace tidepool::detail {

Islands::Islands(dtNavMesh& mesh, const Tiling& tiling) : mesh_(mesh) {
  std::vector<dtPolyRef> all;
  for (int index = 0; index < mesh_.getMaxTiles(); ++index) {
    const dtMeshTile* tile = mesh_.getTile(index);
    firsts_.push_back(all.size());
    for (int i = 0; tile->header != nullptr && i < tile->header->polyCount; ++i) {
      all.push_back(mesh_.getPolyRefBase(tile) | static_cast<dtPolyRef>(i));
    }
  }
  islands_.resize(all.size());
  // A little aside, to miss the diagonal of a box's lid.
  const Vec3 above{0.0137F, 0.0059F, tiling.config().agent_height / 2};
  const auto is_buried = [&](dtPolyRef polygon) { return tiling.is_inside_solid(middle_of(polygon) + above); };
  for (const dtPolyRef first : all) {
    if (islands_[index_of(first)] != 0) continue;
    const std::vector<dtPolyRef> island = flood(first);
    // Require every polygon to be buried, since the floor under a bridge with no underside looks buried too.
    if (std::ranges::all_of(island, is_buried)) {
      for (const dtPolyRef polygon : island) mesh.setPolyFlags(polygon, 0);
    } else {
      any_ = true;
    }
  }
}

std::vector<dtPolyRef> Islands::flood(dtPolyRef first) {
  std::vector<dtPolyRef> island{first};
  islands_[index_of(first)] = first;
  for (std::size_t i = 0; i < island.size(); ++i) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh_.getTileAndPolyByRefUnsafe(island[i], &tile, &polygon);
    for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
      const dtPolyRef next = tile->links[link].ref;
      if (!leads_to(next, island[i])) {
        one_way_ = middle_of(island[i]);
      } else if (std::exchange(islands_[index_of(next)], first) != first) {
        island.push_back(next);
      }
    }
  }
  return island;
}

bool Islands::leads_to(dtPolyRef from, dtPolyRef to) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* polygon = nullptr;
  mesh_.getTileAndPolyByRefUnsafe(from, &tile, &polygon);
  unsigned link = polygon->firstLink;
  while (link != DT_NULL_LINK && tile->links[link].ref != to) link = tile->links[link].next;
  return link != DT_NULL_LINK;
}

Vec3 Islands::middle_of(dtPolyRef polygon) const {
  const dtMeshTile* tile = nullptr;
  const dtPoly* shape = nullptr;
  mesh_.getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
  Vec3 sum{};
  for (int i = 0; i < shape->vertCount; ++i) sum = sum + from_recast(tile->verts + std::size_t{3} * shape->verts[i]);
  return sum * (1 / static_cast<float>(shape->vertCount));
}

}  // namespace tidepool::detail
