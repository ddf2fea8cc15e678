#include "server/replication/grid.hpp"

#include <algorithm>
#include <numeric>

namespace tidepool::detail {
namespace {

constexpr float kMostCellsASide = 1024;
constexpr float kMostCellsARadius = 16;
/// As fractions of a cell's side.
constexpr float kActorSlack = 1.0F / 32;
constexpr float kViewSlack = 1.0F / 8;

}  // namespace

Grid::Grid(const Manifest& manifest, float cell_size) : origin_(manifest.bounds.min), radius_(manifest.view_radius) {
  const Vec3 extent = manifest.bounds.max - manifest.bounds.min;
  sees_all_ = radius_ == 0 || radius_ >= std::hypot(extent.x, extent.y);
  if (sees_all_) radius_ = std::hypot(extent.x, extent.y);
  if (sees_all_ && cell_size == 0) return;
  const float side = std::max(extent.x, extent.y);
  size_ = std::max(
      {std::min(cell_size > 0 ? cell_size : radius_ / 2, side), radius_ / kMostCellsARadius, side / kMostCellsASide});
  reach_ = size_ * (0.5F + kActorSlack);
  columns_ = static_cast<std::uint32_t>(std::ceil(extent.x / size_));
  rows_ = static_cast<std::uint32_t>(std::ceil(extent.y / size_));
}

std::uint32_t Grid::index_of(float offset, std::uint32_t count) const {
  return static_cast<std::uint32_t>(std::clamp(offset / size_, 0.0F, static_cast<float>(count - 1)));
}

Grid::Home Grid::home_of(Vec3 position) const {
  const std::uint32_t column = index_of(position.x - origin_.x, columns_);
  const std::uint32_t row = index_of(position.y - origin_.y, rows_);
  return {centre_of(origin_.x, column), centre_of(origin_.y, row)};
}

std::uint32_t Grid::cell_of(const Home& home) const {
  return index_of(home.centre_y - origin_.y, rows_) * columns_ + index_of(home.centre_x - origin_.x, columns_);
}

float Grid::cells_in_view(Vec3 eye, const std::vector<std::uint32_t>& watched,
                          std::vector<std::uint32_t>& cells) const {
  if (sees_all_) {
    cells.resize(cell_count());
    std::iota(cells.begin(), cells.end(), 0);
    return std::numeric_limits<float>::infinity();
  }
  const float keep = radius_ + size_ * kViewSlack;
  const float span = keep + size_ * kActorSlack;
  const Vec3 offset = eye - origin_;
  const auto gap = [this](float from, float centre) { return std::max(std::abs(from - centre) - reach_, 0.0F); };
  float safe = keep - radius_;
  auto old = watched.begin();
  cells.clear();
  for (auto row = index_of(offset.y - span, rows_), top = index_of(offset.y + span, rows_); row <= top; ++row) {
    const float dy = gap(eye.y, centre_of(origin_.y, row));
    const std::uint32_t last = index_of(offset.x + span, columns_);
    for (std::uint32_t column = index_of(offset.x - span, columns_); column <= last; ++column) {
      const float dx = gap(eye.x, centre_of(origin_.x, column));
      const float distance = std::sqrt(dx * dx + dy * dy);
      const std::uint32_t cell = row * columns_ + column;
      while (old != watched.end() && *old < cell) ++old;
      const bool in_view = distance <= (old != watched.end() && *old == cell ? keep : radius_);
      if (in_view) cells.push_back(cell);
      safe = std::min(safe, in_view ? keep - distance : distance - radius_);
    }
  }
  return safe;
}

}  // namespace tidepool::detail
