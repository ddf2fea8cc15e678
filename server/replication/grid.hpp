// Divides the world into square cells, seen from above, for interest by distance.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// Says which cell an actor is in and which cells a viewpoint sees. Both have some hysteresis.
class Grid {
 public:
  /// The cell that an actor belongs to, until it goes too far from it.
  struct Home {
    float centre_x = 0, centre_y = 0;
  };

  /// Cells are larger than `cell_size` if the world would have over 1024 of them a side, or the view over 16 a radius.
  Grid(const Manifest& manifest, float cell_size);

  /// Zero if every distance is in view, so that cells would only cost bytes, unless a size was asked for.
  [[nodiscard]] std::size_t cell_count() const { return std::size_t{columns_} * rows_; }

  /// The view radius, or the world's diagonal if that is less or every distance is in view.
  [[nodiscard]] float radius() const { return radius_; }
  [[nodiscard]] Vec3 centre_of(std::uint32_t cell) const {
    return {centre_of(origin_.x, cell % columns_), centre_of(origin_.y, cell / columns_), 0};
  }

  [[nodiscard]] Home home_of(Vec3 position) const;
  [[nodiscard]] std::uint32_t cell_of(const Home& home) const;
  /// Whether an actor at `position` may stay in its cell. It may stray a little past the edge, so that one that dithers
  /// there does not keep changing pages. With no cells it is always true.
  [[nodiscard]] bool holds(const Home& home, Vec3 position) const {
    return std::abs(position.x - home.centre_x) <= reach_ && std::abs(position.y - home.centre_y) <= reach_;
  }

  /// The cells to watch from `eye`, in order: all that can hold an actor within the view radius, and those of
  /// `watched` that are only a little further. Returns how far the eye may move before the answer can change.
  float cells_in_view(Vec3 eye, const std::vector<std::uint32_t>& watched, std::vector<std::uint32_t>& cells) const;

 private:
  [[nodiscard]] std::uint32_t index_of(float offset, std::uint32_t count) const;
  [[nodiscard]] float centre_of(float origin, std::uint32_t index) const {
    return origin + (static_cast<float>(index) + 0.5F) * size_;
  }

  Vec3 origin_;
  float radius_;
  bool sees_all_;
  float size_ = 0;
  float reach_ = std::numeric_limits<float>::infinity();
  std::uint32_t columns_ = 0, rows_ = 0;
};

}  // namespace tidepool::detail
