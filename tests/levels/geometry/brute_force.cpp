#include "tests/levels/geometry/brute_force.hpp"

#include <algorithm>

namespace tidepool::testing {
namespace {

using Exact = std::array<double, 3>;

Exact exact(Vec3 a) { return {a.x, a.y, a.z}; }
Exact minus(Exact a, Exact b, double times = 1) {
  return {a[0] - b[0] * times, a[1] - b[1] * times, a[2] - b[2] * times};
}
double inner(Exact a, Exact b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double determinant(Exact a, Exact b, Exact c) {
  return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

double distance_to_edge(Exact point, Exact a, Exact b) {
  const Exact edge = minus(b, a), offset = minus(point, a);
  const Exact rest = minus(offset, edge, std::clamp(inner(offset, edge) / inner(edge, edge), 0.0, 1.0));
  return std::sqrt(inner(rest, rest));
}

/// By least squares in the triangle's plane.
double distance_to_triangle(Exact point, Exact a, Exact b, Exact c) {
  const Exact e = minus(b, a), f = minus(c, a), offset = minus(point, a);
  const double whole = inner(e, e) * inner(f, f) - inner(e, f) * inner(e, f);
  const double u = (inner(offset, e) * inner(f, f) - inner(offset, f) * inner(e, f)) / whole;
  const double v = (inner(offset, f) * inner(e, e) - inner(offset, e) * inner(e, f)) / whole;
  const Exact rest = minus(minus(offset, e, u), f, v);
  if (u >= 0 && v >= 0 && u + v <= 1) return std::sqrt(inner(rest, rest));
  return std::min({distance_to_edge(point, a, b), distance_to_edge(point, b, c), distance_to_edge(point, c, a)});
}

}  // namespace

std::optional<double> first_crossing(const LevelMesh& mesh, Vec3 from, Vec3 to) {
  std::optional<double> first;
  const Exact back = minus(exact(from), exact(to));
  for (const auto& [a, b, c] : mesh.triangles) {
    // By Cramer's rule.
    const Exact corner = exact(mesh.vertices[a]), offset = minus(exact(from), corner);
    const Exact e = minus(exact(mesh.vertices[b]), corner), f = minus(exact(mesh.vertices[c]), corner);
    const double whole = determinant(back, e, f);
    if (whole == 0) continue;
    const double fraction = determinant(offset, e, f) / whole;
    const double u = determinant(back, offset, f) / whole, v = determinant(back, e, offset) / whole;
    if (u >= 0 && v >= 0 && u + v <= 1 && fraction >= 0 && fraction <= first.value_or(1)) first = fraction;
  }
  return first;
}

double distance_to_line(const LevelMesh& mesh, Vec3 centre, float half_line, double enough) {
  for (const auto& triangle : mesh.triangles) {
    const auto at = [&](double height) {
      return distance_to_triangle({centre.x, centre.y, centre.z + height}, exact(mesh.vertices[triangle[0]]),
                                  exact(mesh.vertices[triangle[1]]), exact(mesh.vertices[triangle[2]]));
    };
    if (at(0) - half_line > enough) continue;
    double low = -half_line, high = half_line;
    while (high - low > 1e-6) {
      const double third = (high - low) / 3;
      if (at(low + third) < at(high - third)) {
        high -= third;
      } else {
        low += third;
      }
    }
    enough = std::min(enough, at(low));
  }
  return enough;
}

}  // namespace tidepool::testing
