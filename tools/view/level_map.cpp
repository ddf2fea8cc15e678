#include "tools/view/level_map.hpp"

#include <algorithm>
#include <map>

namespace tidepool::view {
namespace {

constexpr float kSteepestFloor = 0.2F;  ///< The least Z of a floor's normal.
constexpr float kLayerHeight = 0.1F;
constexpr Vec3 kSunlight{0.3F, -0.36F, -1};

/// Its length is twice the area.
Vec3 area_normal(const Face& face) { return cross(face[1] - face[0], face[2] - face[0]); }
float summit(const Face& face) { return std::max({face[0].z, face[1].z, face[2].z}); }
bool faces_up(const Face& face) { return normalized(area_normal(face)).z > kSteepestFloor; }

std::vector<Face> largest_faces(const LevelMesh& mesh) {
  std::vector<Face> faces;
  for (const auto& [a, b, c] : mesh.triangles) {
    if (std::max({a, b, c}) >= mesh.vertices.size()) continue;
    const Face face{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
    if (is_finite(area_normal(face)) && length(area_normal(face)) > 0) faces.push_back(face);
  }
  if (faces.size() > LevelMap::kMaxFaces) {
    std::ranges::nth_element(faces, faces.begin() + LevelMap::kMaxFaces, std::greater(),
                             [](const Face& face) { return length(area_normal(face)); });
    faces.resize(LevelMap::kMaxFaces);
  }
  return faces;
}

float commonest_height(const std::vector<Face>& faces) {
  std::map<float, float> areas;
  for (const Face& face : faces) {
    if (faces_up(face)) areas[std::round(summit(face) / kLayerHeight)] += area_normal(face).z;
  }
  const auto most = std::ranges::max_element(areas, {}, [](const auto& layer) { return layer.second; });
  return most != areas.end() ? most->first * kLayerHeight : 0;
}

/// Returns the line that a vertical face is when seen from above.
std::array<Vec3, 2> footprint(Face face) {
  std::ranges::sort(face, {}, [](Vec3 corner) { return std::pair(corner.x, corner.y); });
  const std::array<std::array<Vec3, 2>, 3> sides{{{face[0], face[2]}, {face[0], face[1]}, {face[1], face[2]}}};
  const auto longest = std::ranges::max(sides, {}, [](const auto& side) { return length(flat(side[1] - side[0])); });
  return {flat(longest[0]), flat(longest[1])};
}

/// Keeps what has `dot(corner, way) <= limit`.
ClippedPolygon cut(const ClippedPolygon& polygon, Vec3 way, float limit) {
  ClippedPolygon kept;
  for (std::size_t i = 0; i < polygon.size && kept.size + 2 <= kept.corners.size(); ++i) {
    const Vec3 from = polygon.corners[i], to = polygon.corners[(i + 1) % polygon.size];
    const float before = dot(from, way) - limit, after = dot(to, way) - limit;
    if (before <= 0) kept.corners[kept.size++] = from;
    if ((before <= 0) != (after <= 0)) kept.corners[kept.size++] = lerp(from, to, before / (before - after));
  }
  return kept;
}

}  // namespace

LevelMap::LevelMap(const LevelMesh& mesh) {
  std::vector<Face> faces = largest_faces(mesh);
  std::ranges::sort(faces, {}, summit);
  ground = commonest_height(faces);
  top = faces.empty() ? ground : summit(faces.back());
  for (Face& face : faces) {
    const bool above = summit(face) > ground + kLayerHeight;
    if (faces_up(face)) (above ? raised : floors).push_back(face);
    if (std::abs(normalized(area_normal(face)).z) <= kSteepestFloor) walls.push_back(footprint(face));
    if (!above) continue;
    for (Vec3& corner : face) corner = corner + kSunlight * std::max(corner.z - ground, 0.0F);
    shadows.push_back(face);
  }
  std::ranges::sort(walls, {}, [](const auto& wall) { return std::array{wall[0].x, wall[0].y, wall[1].x, wall[1].y}; });
  walls.erase(std::unique(walls.begin(), walls.end()), walls.end());
}

ClippedPolygon clip(const Face& face, const Bounds& area) {
  ClippedPolygon polygon{{face[0], face[1], face[2]}, 3};
  polygon = cut(cut(polygon, {1, 0, 0}, area.max.x), {-1, 0, 0}, -area.min.x);
  return cut(cut(polygon, {0, 1, 0}, area.max.y), {0, -1, 0}, -area.min.y);
}

}  // namespace tidepool::view
