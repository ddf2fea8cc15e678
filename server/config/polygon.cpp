#include "server/config/polygon.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "common/sim/collision/triangle.hpp"

namespace tidepool::detail {
namespace {

/// Triangulates by ear clipping. An ear is a convex corner whose triangle contains no other corner.
class EarClipper {
 public:
  EarClipper(LevelMesh& mesh, std::vector<std::uint32_t> corners)
      : mesh_(mesh), corners_(std::move(corners)), front_(find_front()) {}

  void run() {
    for (std::size_t at = 1; corners_.size() >= 3; at %= corners_.size()) {
      const std::optional<std::size_t> ear = next_ear(at);
      at = ear ? *ear : smallest_corner();
      auto [a, b, c] = corner(at);
      if (turn(a, b, c) < 0) std::swap(b, c);
      if (LevelTriangle::of(mesh_.vertices[a], mesh_.vertices[b], mesh_.vertices[c]))
        mesh_.triangles.push_back({a, b, c});
      corners_.erase(corners_.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }

 private:
  [[nodiscard]] WideVec across(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return wide_cross(wide_difference(mesh_.vertices[b], mesh_.vertices[a]),
                      wide_difference(mesh_.vertices[c], mesh_.vertices[a]));
  }

  [[nodiscard]] WideVec find_front() const {
    WideVec sum, largest;
    for (std::size_t i = 2; i < corners_.size(); ++i) {
      const WideVec part = across(corners_[0], corners_[i - 1], corners_[i]);
      sum = wide_sum(sum, part, 1);
      if (wide_dot(part, part) > wide_dot(largest, largest)) largest = part;
    }
    // The halves of a bow tie cancel out, and leave only rounding errors.
    if (wide_dot(sum, sum) > 1e-8 * wide_dot(largest, largest)) return sum;
    return wide_scaled(largest, wide_dot(sum, largest) < 0 ? -1 : 1);
  }

  [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return wide_dot(across(a, b, c), front_);
  }

  /// Returns a corner with its two neighbours.
  [[nodiscard]] std::array<std::uint32_t, 3> corner(std::size_t at) const {
    return {corners_[(at + corners_.size() - 1) % corners_.size()], corners_[at], corners_[(at + 1) % corners_.size()]};
  }

  [[nodiscard]] bool is_ear(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const auto inside = [&](std::uint32_t other) {
      const Vec3 place = mesh_.vertices[other];
      if (place == mesh_.vertices[a] || place == mesh_.vertices[b] || place == mesh_.vertices[c]) return false;
      return turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
    };
    const double bend = turn(a, b, c);
    return bend == 0 || (bend > 0 && std::ranges::none_of(corners_, inside));
  }

  [[nodiscard]] std::optional<std::size_t> next_ear(std::size_t from) const {
    for (std::size_t tried = 0; tried < corners_.size(); ++tried) {
      const std::size_t at = (from + tried) % corners_.size();
      if (const auto [a, b, c] = corner(at); is_ear(a, b, c)) return at;
    }
    return {};
  }

  /// There is no ear if edges cross, or if rounding has bent corners that are in line. This cut does the least harm.
  [[nodiscard]] std::size_t smallest_corner() const {
    const auto area = [this](std::size_t at) {
      const auto [a, b, c] = corner(at);
      return std::abs(turn(a, b, c));
    };
    std::size_t smallest = 0;
    for (std::size_t at = 1; at < corners_.size(); ++at) {
      if (area(at) < area(smallest)) smallest = at;
    }
    return smallest;
  }

  LevelMesh& mesh_;
  std::vector<std::uint32_t> corners_;
  WideVec front_;
};

}  // namespace

void add_polygon(LevelMesh& mesh, std::vector<std::uint32_t> corners) { EarClipper(mesh, std::move(corners)).run(); }

}  // namespace tidepool::detail
