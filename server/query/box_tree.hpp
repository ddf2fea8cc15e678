// A dynamic bounding volume hierarchy, for searches of any size among things that move.
//
// A tree rather than a grid, because no cell size suits both a bullet's step and a sentry's sight, or both a rat and
// a dragon. A leaf is a little larger than what it holds, so most moves touch nothing but their own entry.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "tidepool/math.hpp"

namespace tidepool::detail {

/// By value: `std::min` and `std::max` give references, which GCC can turn into branches that are never predicted.
constexpr float lesser(float a, float b) { return a < b ? a : b; }
constexpr float greater(float a, float b) { return a > b ? a : b; }
constexpr Vec3 lesser(Vec3 a, Vec3 b) { return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)}; }
constexpr Vec3 greater(Vec3 a, Vec3 b) { return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)}; }

class BoxTree {
 public:
  /// The caller's number for a thing. Memory follows the highest, so they should be dense.
  using Item = std::uint32_t;

  /// What `reserve` allocates for each item, rounded up.
  static constexpr std::size_t kBytesPerItem = 160;

  [[nodiscard]] bool contains(Item item) const { return item < leaf_of_.size() && leaf_of_[item] != kNone; }
  /// Makes room for items below `count`, however they come to be arranged.
  void reserve(std::size_t count);
  /// Adds it, or moves it.
  void place(Item item, const Bounds& box);
  /// Harmless if it is not there.
  void remove(Item item);

  /// Calls `visit(item)` for each item whose `cost(box)` is at most `limit`, cheaper branches first. `visit` may lower
  /// `limit`, and must not change the tree. No box costs less than zero, or more than one inside it.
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
    // A cost above its child in one word, so that finding the least takes no branch.
    std::array<std::uint64_t, kWidth> open;
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      const float price = std::abs(cost(node.entries[i].box));
      open[count] = std::uint64_t{std::bit_cast<std::uint32_t>(price)} << 32 | node.entries[i].child;
      count += price <= limit ? 1U : 0U;
    }
    // Picking the least each time beats sorting: the first visit mostly rules out the rest.
    while (count > 0) {
      std::uint64_t least = open[--count];
      for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t lower = open[i] < least ? open[i] : least;
        open[i] ^= least ^ lower;
        least = lower;
      }
      if (std::bit_cast<float>(static_cast<std::uint32_t>(least >> 32)) > limit) return;
      const auto child = static_cast<std::uint32_t>(least);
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
