// The stock geometry.
#include <algorithm>

#include "common/base/text.hpp"
#include "common/sim/collision/triangle_tree.hpp"
#include "tidepool/geometry.hpp"

namespace tidepool {
namespace {

class MeshGeometry final : public LevelGeometry {
 public:
  explicit MeshGeometry(const std::vector<detail::LevelTriangle>& triangles) : tree_(triangles) {}

  [[nodiscard]] std::optional<LevelHit> ray(Vec3 from, Vec3 to) const override { return pass(from, to, 0, 0); }

  [[nodiscard]] std::optional<LevelHit> sweep(Vec3 from, Vec3 to, float radius, float height) const override {
    if (!std::isfinite(radius) || !std::isfinite(height) || radius < 0) return {};
    const double half_line = std::max(double{height} / 2 - radius, 0.0);
    // A capsule too thin to tell which side of a surface it is on is treated as a ray, or a rod as thick as a seam.
    if (radius >= detail::LevelTriangle::kSeam) return pass(from, to, radius, half_line);
    return half_line > 0 ? pass(from, to, detail::LevelTriangle::kSeam, half_line) : ray(from, to);
  }

 private:
  [[nodiscard]] std::optional<LevelHit> pass(Vec3 from, Vec3 to, double radius, double half_line) const {
    if (!is_finite(from) || !is_finite(to)) return {};
    const auto touch = tree_.first_touch({detail::widened(from), detail::widened(to), radius, half_line});
    if (!touch) return {};
    return LevelHit{static_cast<float>(touch->fraction), detail::narrowed(touch->point),
                    detail::narrowed(touch->normal)};
  }

  detail::TriangleTree tree_;
};

}  // namespace

Result<std::shared_ptr<const LevelGeometry>> make_geometry(const LevelMesh& mesh) {
  const auto refusal = [](std::string why) { return Error{ErrorCode::invalid_argument, std::move(why)}; };
  if (mesh.triangles.size() > LevelMesh::kMaxTriangles) {
    return refusal("the mesh has " + std::to_string(mesh.triangles.size()) + " triangles, expected at most " +
                   std::to_string(LevelMesh::kMaxTriangles));
  }
  for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
    for (const float coordinate : {mesh.vertices[i].x, mesh.vertices[i].y, mesh.vertices[i].z}) {
      if (std::abs(coordinate) <= LevelMesh::kMaxCoordinate) continue;
      return refusal("vertex " + std::to_string(i) + " of the mesh has the coordinate " + detail::number(coordinate) +
                     ", expected at most " + detail::number(LevelMesh::kMaxCoordinate) + " m from the origin");
    }
  }
  std::vector<detail::LevelTriangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    if (const std::uint32_t last = std::max({a, b, c}); last >= mesh.vertices.size()) {
      return refusal("triangle " + std::to_string(i) + " of the mesh names vertex " + std::to_string(last) +
                     ", but there are only " + std::to_string(mesh.vertices.size()) + ", counted from 0");
    }
    const auto triangle = detail::LevelTriangle::of(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
    if (triangle) triangles.push_back(*triangle);
  }
  if (triangles.empty()) return refusal("the mesh has no triangle with an area");
  return std::shared_ptr<const LevelGeometry>(std::make_shared<MeshGeometry>(triangles));
}

}  // namespace tidepool
