// A bounding volume hierarchy over static triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/sim/collision/triangle.hpp"

namespace tidepool::detail {

class TriangleTree {
 public:
  /// There must be at least one triangle.
  explicit TriangleTree(const std::vector<LevelTriangle>& triangles);

  /// A tie goes to the triangle that was given first, so the tree's shape never affects a result.
  [[nodiscard]] std::optional<TriangleTouch> first_touch(const Passage& passage) const;

 private:
  struct Node {
    Bounds box{};
    std::uint32_t first = 0;  ///< A leaf's first triangle, or the first of a branch's two nodes.
    std::uint32_t count = 0;  ///< Zero for a branch.
  };
  struct Entry {
    LevelTriangle triangle;
    std::uint32_t number;
  };

  std::vector<Node> nodes_;
  std::vector<Entry> entries_;
};

}  // namespace tidepool::detail
