#include "server/config/polygon.hpp"

#include <algorithm>

#include "common/level/triangle.hpp"

namespace tidepool::detail {

bool add_polygon(LevelMesh& mesh, std::vector<std::uint32_t> corners) {
  const auto across = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return wide_cross(wide_difference(mesh.vertices[b], mesh.vertices[a]),
                      wide_difference(mesh.vertices[c], mesh.vertices[a]));
  };
  WideVec front;
  double all_area = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const WideVec part = across(corners[0], corners[i - 1], corners[i]);
    front = wide_sum(front, part, 1);
    all_area += std::sqrt(wide_dot(part, part));
  }
  // The halves of a bow tie cancel out.
  if (wide_dot(front, front) == 0) return all_area == 0;
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) { return wide_dot(across(a, b, c), front); };
  // Corners that are in line come out a little to either side once they are rounded.
  const double straight = 1e-4 * wide_dot(front, front);

  // Cuts off one ear after another: a corner that turns the polygon's way, and holds no other.
  std::size_t at = 1;
  for (std::size_t tried = 0; corners.size() >= 3; at %= corners.size()) {
    const std::uint32_t a = corners[(at + corners.size() - 1) % corners.size()];
    const std::uint32_t b = corners[at];
    const std::uint32_t c = corners[(at + 1) % corners.size()];
    const auto inside = [&](std::uint32_t other) {
      const Vec3 place = mesh.vertices[other];
      if (place == mesh.vertices[a] || place == mesh.vertices[b] || place == mesh.vertices[c]) return false;
      return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
    };
    const double bend = turn(a, b, c);
    const bool ear = bend > 0 && std::ranges::none_of(corners, inside);
    const bool in_line = bend == 0 || (tried >= corners.size() && std::abs(bend) <= straight);
    if (!ear && !in_line) {
      if (++tried > 2 * corners.size()) return false;
      ++at;
      continue;
    }
    if (LevelTriangle::of(mesh.vertices[a], mesh.vertices[b], mesh.vertices[c])) mesh.triangles.push_back({a, b, c});
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(at));
    tried = 0;
  }
  return true;
}

}  // namespace tidepool::detail
