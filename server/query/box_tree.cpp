#include "server/query/box_tree.hpp"

#include <limits>
#include <utility>

namespace tidepool::detail {
namespace {

/// Metres by which a leaf is larger than what it holds.
constexpr float kLeafMargin = 0.5F;
/// A leaf with fewer items gives them to its neighbours, which bounds the number of nodes.
constexpr std::uint32_t kMinLeafItems = 4;

Bounds joined(const Bounds& a, const Bounds& b) { return {lesser(a.min, b.min), greater(a.max, b.max)}; }

/// The cost of a box. Volume would say nothing about boxes that all lie on one floor.
float half_perimeter(const Bounds& box) {
  const Vec3 size = box.max - box.min;
  return size.x + size.y + size.z;
}

}  // namespace

BoxTree::Entry& BoxTree::Node::entry_of(std::uint32_t child) {
  return *std::ranges::find(entries.begin(), entries.begin() + count, child, &Entry::child);
}

void BoxTree::reserve(std::size_t count) {
  if (count <= leaf_of_.size()) return;
  leaf_of_.resize(count, kNone);
  // Each node that is no leaf has two children or more.
  nodes_.reserve(2 * (count / kMinLeafItems + 1));
  free_nodes_.reserve(nodes_.capacity());
}

void BoxTree::place(Item item, const Bounds& box) {
  if (contains(item)) {
    Node& leaf = nodes_[leaf_of_[item]];
    if (joined(leaf.box, box) == leaf.box) {
      leaf.entry_of(item).box = box;
      return;
    }
    remove(item);
  }
  if (item >= leaf_of_.size()) reserve(std::max<std::size_t>(item + 1, leaf_of_.size() * 3 / 2));
  insert({box, item});
}

void BoxTree::remove(Item item) {
  if (!contains(item)) return;
  const std::uint32_t leaf = std::exchange(leaf_of_[item], kNone);
  drop_entry(leaf, item);
  if (leaf != root_ && nodes_[leaf].count < kMinLeafItems) {
    dissolve(leaf);
  } else if (nodes_[leaf].count > 0) {
    refit(leaf);
  }
}

std::uint32_t BoxTree::new_node(bool leaf) {
  if (free_nodes_.empty()) {
    nodes_.push_back({.leaf = leaf});
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = free_nodes_.back();
  free_nodes_.pop_back();
  nodes_[node] = {.leaf = leaf};
  return node;
}

void BoxTree::insert(const Entry& item) {
  if (root_ == kNone) root_ = new_node(true);
  std::uint32_t at = root_;
  while (!nodes_[at].leaf) {
    const Node& node = nodes_[at];
    float least = std::numeric_limits<float>::infinity();
    at = node.entries[0].child;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      // What the branch would grow by. Its size only breaks ties: more weight lets small branches sprawl.
      const Entry& branch = node.entries[i];
      const float cost = half_perimeter(joined(branch.box, item.box)) - 0.999F * half_perimeter(branch.box);
      at = cost < least ? branch.child : at;
      least = std::min(cost, least);
    }
  }
  if (nodes_[at].count == kWidth) {
    split(at, item);
  } else {
    add_entry(at, item);
    refit(at);
  }
}

void BoxTree::add_entry(std::uint32_t node, const Entry& entry) {
  Node& into = nodes_[node];
  into.entries[into.count++] = entry;
  (into.leaf ? leaf_of_[entry.child] : nodes_[entry.child].parent) = node;
}

void BoxTree::split(std::uint32_t node, const Entry& extra) {
  std::array<Entry, kWidth + 1> all{extra};
  std::ranges::copy(nodes_[node].entries, all.begin() + 1);
  const auto middle = [](const Entry& entry) { return entry.box.min + entry.box.max; };
  Bounds spread{middle(extra), middle(extra)};
  for (const Entry& entry : all) spread = joined(spread, {middle(entry), middle(entry)});
  const Vec3 size = spread.max - spread.min;
  float Vec3::*axis = size.y > size.x ? &Vec3::y : &Vec3::x;
  if (size.z > size.*axis) axis = &Vec3::z;
  std::ranges::sort(all, {}, [&](const Entry& entry) { return std::pair(middle(entry).*axis, entry.child); });

  const std::uint32_t twin = new_node(nodes_[node].leaf);
  nodes_[node].count = 0;
  for (std::size_t i = 0; i < all.size(); ++i) add_entry(i < all.size() / 2 ? node : twin, all[i]);
  if (node == root_) {
    root_ = new_node(false);
    add_entry(root_, {nodes_[node].box, node});
  }
  refit(node);
  refit(twin);
  const std::uint32_t parent = nodes_[node].parent;
  const Entry added{nodes_[twin].box, twin};
  if (nodes_[parent].count == kWidth) {
    split(parent, added);
  } else {
    add_entry(parent, added);
    refit(parent);
  }
}

void BoxTree::drop_entry(std::uint32_t node, std::uint32_t child) {
  Node& from = nodes_[node];
  Entry& hole = from.entry_of(child);
  hole = from.entries[--from.count];
}

void BoxTree::dissolve(std::uint32_t leaf) {
  const Node orphans = nodes_[leaf];
  const std::uint32_t parent = orphans.parent;
  free_nodes_.push_back(leaf);
  drop_entry(parent, leaf);
  if (nodes_[parent].count > 1) {
    refit(parent);
  } else {
    // Its only child takes its place.
    const Entry only_child = nodes_[parent].entries[0];
    const std::uint32_t above = nodes_[parent].parent;
    free_nodes_.push_back(parent);
    nodes_[only_child.child].parent = above;
    if (above == kNone) {
      root_ = only_child.child;
    } else {
      nodes_[above].entry_of(parent) = only_child;
      refit(above);
    }
  }
  for (std::uint32_t i = 0; i < orphans.count; ++i) insert(orphans.entries[i]);
}

void BoxTree::refit(std::uint32_t node) {
  for (;;) {
    Node& fitted = nodes_[node];
    Bounds box = fitted.entries[0].box;
    for (std::uint32_t i = 1; i < fitted.count; ++i) box = joined(box, fitted.entries[i].box);
    if (fitted.leaf) {
      const Vec3 margin{kLeafMargin, kLeafMargin, kLeafMargin};
      box = {box.min - margin, box.max + margin};
    }
    fitted.box = box;
    if (fitted.parent == kNone || std::exchange(nodes_[fitted.parent].entry_of(node).box, box) == box) return;
    node = fitted.parent;
  }
}

}  // namespace tidepool::detail
