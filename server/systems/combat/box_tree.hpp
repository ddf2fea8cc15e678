// Boxes in a tree of boxes, for searches of any size among things that move.
//
// A tree rather than a grid, because no cell size suits both a bullet's step and a sentry's sight, or both a rat and
// a dragon. A leaf is a little larger than what it holds, so most moves touch nothing but their own entry.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tidepool/math.hpp"

namespace tidepool::detail {

class BoxTree {
 public:
  /// The caller's number for a thing. Memory follows the highest, so they should be dense.
  using Item = std::uint32_t;

  [[nodiscard]] bool contains(Item item) const { return item < leaf_of_.size() && leaf_of_[item] != kNone; }
  /// Makes room for items below `count`, however they come to be arranged.
  void reserve(std::size_t count);
  /// Adds it, or moves it.
  void place(Item item, const Bounds& box);
  /// Harmless if it is not there.
  void remove(Item item);

  /// Calls `visit(item)` for each item whose `cost(box)` is at most `limit`, cheaper branches first. `visit` may lower
  /// `limit`, and must not change the tree. A box must never cost more than one inside it.
  template <class Cost, class Visit>
  void search(const float& limit, const Cost& cost, const Visit& visit) const {
    if (root_ != kNone) search_in(nodes_[root_], limit, cost, visit);
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr std::uint32_t kWidth = 8;

  struct Entry {
    Bounds box;
    std::uint32_t child;  ///< An item in a leaf, and otherwise a node.
  };
  struct Node {
    std::uint32_t count = 0;
    std::uint32_t parent = kNone;
    bool leaf = true;
    Bounds box{};  ///< The same as its parent's entry for it.
    std::array<Entry, kWidth> entries{};

    [[nodiscard]] Entry& entry_of(std::uint32_t child);
  };

  template <class Cost, class Visit>
  void search_in(const Node& node, const float& limit, const Cost& cost, const Visit& visit) const {
    std::array<float, kWidth> costs;
    std::array<std::uint32_t, kWidth> children;
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      costs[count] = cost(node.entries[i].box);
      children[count] = node.entries[i].child;
      count += costs[count] <= limit ? 1U : 0U;
    }
    // Picking the least each time beats sorting: the first visit mostly rules out the rest.
    while (count > 0) {
      std::uint32_t least = 0;
      for (std::uint32_t i = 1; i < count; ++i) least = costs[i] < costs[least] ? i : least;
      if (costs[least] > limit) return;
      const std::uint32_t child = children[least];
      costs[least] = costs[--count];
      children[least] = children[count];
      if (node.leaf) {
        visit(child);
      } else {
        search_in(nodes_[child], limit, cost, visit);
      }
    }
  }

  std::uint32_t new_node(bool leaf);
  void insert(const Entry& item);
  void add_entry(std::uint32_t node, const Entry& entry);
  void split(std::uint32_t node, const Entry& extra);
  void drop_entry(std::uint32_t node, std::uint32_t child);
  void dissolve(std::uint32_t leaf);
  void refit(std::uint32_t node);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> free_nodes_;
  std::vector<std::uint32_t> leaf_of_;
  std::uint32_t root_ = kNone;
};

}  // namespace tidepool::detail
