#include "common/sim/collision/triangle_tree.hpp"

#include <algorithm>
#include <limits>

namespace tidepool::detail {
namespace {

constexpr std::size_t kLeafTriangles = 4;
constexpr std::size_t kSplitBins = 16;
/// Below this depth nodes are halved, so that no mesh makes a tree deeper than `kMaxTreeDepth`.
constexpr std::size_t kFreeTreeDepth = 32;
constexpr std::size_t kMaxTreeDepth = 64;
constexpr double kNeverEntered = std::numeric_limits<double>::max();

struct TreePiece {
  Bounds box;
  std::uint32_t number;

  [[nodiscard]] float middle(float Vec3::*axis) const { return (box.min.*axis + box.max.*axis) / 2; }
};

/// Some pieces, and the box around them.
struct PieceHeap {
  static constexpr float kFar = std::numeric_limits<float>::max();
  Bounds box{{kFar, kFar, kFar}, {-kFar, -kFar, -kFar}};
  std::size_t count = 0;

  void add(const Bounds& other, std::size_t pieces = 1) {
    box = {least_of(box.min, other.min), greatest_of(box.max, other.max)};
    count += pieces;
  }
  /// The surface area heuristic: the chance that a ray meets a box is about proportional to its area.
  [[nodiscard]] float cost() const {
    const Vec3 size = box.max - box.min;
    return (size.x * size.y + size.y * size.z + size.z * size.x) * static_cast<float>(count);
  }
};

/// Puts the pieces in two groups, across the axis along which they are most spread, and gives the size of the first.
std::size_t split_pieces(std::span<TreePiece> pieces, bool by_cost) {
  PieceHeap middles;
  for (const TreePiece& piece : pieces) {
    const Vec3 middle{piece.middle(&Vec3::x), piece.middle(&Vec3::y), piece.middle(&Vec3::z)};
    middles.add({middle, middle});
  }
  const Vec3 spread = middles.box.max - middles.box.min;
  float Vec3::*axis = spread.x >= spread.y ? &Vec3::x : &Vec3::y;
  if (spread.z > spread.*axis) axis = &Vec3::z;
  if (!by_cost || spread.*axis == 0) {
    const std::size_t half = pieces.size() / 2;
    std::nth_element(pieces.begin(), pieces.begin() + static_cast<std::ptrdiff_t>(half), pieces.end(),
                     [axis](const TreePiece& a, const TreePiece& b) { return a.middle(axis) < b.middle(axis); });
    return half;
  }

  const auto bin_of = [&](const TreePiece& piece) {
    const float along = (piece.middle(axis) - middles.box.min.*axis) / spread.*axis;
    return std::min(static_cast<std::size_t>(along * kSplitBins), kSplitBins - 1);
  };
  std::array<PieceHeap, kSplitBins> bins{};
  for (const TreePiece& piece : pieces) bins[bin_of(piece)].add(piece.box);
  // The first bin and the last are never empty, so neither is a group.
  std::array<PieceHeap, kSplitBins> above = bins;
  for (std::size_t bin = kSplitBins - 1; bin > 0; --bin) above[bin - 1].add(above[bin].box, above[bin].count);
  PieceHeap below;
  std::size_t cut = 1;
  float least = PieceHeap::kFar;
  for (std::size_t bin = 1; bin < kSplitBins; ++bin) {
    below.add(bins[bin - 1].box, bins[bin - 1].count);
    if (const float cost = below.cost() + above[bin].cost(); cost < least) {
      least = cost;
      cut = bin;
    }
  }
  std::partition(pieces.begin(), pieces.end(), [&](const TreePiece& piece) { return bin_of(piece) < cut; });
  return pieces.size() - above[cut].count;
}

/// The fraction of its way at which a passage may first touch what is in a box.
class PassageEntry {
 public:
  explicit PassageEntry(const Passage& passage) {
    const WideVec step = wide_difference(passage.to, passage.from);
    const double side = passage.radius + 2 * LevelTriangle::kSeam;
    const WideVec reach{side, side, side + passage.half_line};
    front_ = wide_sum(passage.from, reach, 1);
    back_ = wide_sum(passage.from, reach, -1);
    // Never infinite, which times zero would not be a number.
    const auto invert = [](double along) { return along != 0 ? 1 / along : 1e100; };
    inverse_ = {invert(step.x), invert(step.y), invert(step.z)};
  }

  double operator()(const Bounds& box) const {
    const double x0 = (box.min.x - front_.x) * inverse_.x, x1 = (box.max.x - back_.x) * inverse_.x;
    const double y0 = (box.min.y - front_.y) * inverse_.y, y1 = (box.max.y - back_.y) * inverse_.y;
    const double z0 = (box.min.z - front_.z) * inverse_.z, z1 = (box.max.z - back_.z) * inverse_.z;
    const double in = std::max(std::max(std::min(x0, x1), std::min(y0, y1)), std::max(std::min(z0, z1), 0.0));
    const double out = std::min(std::min(std::max(x0, x1), std::max(y0, y1)), std::max(z0, z1));
    return in <= out ? in : kNeverEntered;
  }

 private:
  WideVec front_, back_, inverse_;
};

}  // namespace

TriangleTree::TriangleTree(const std::vector<LevelTriangle>& triangles) {
  std::vector<TreePiece> pieces;
  pieces.reserve(triangles.size());
  for (const LevelTriangle& one : triangles) pieces.push_back({one.box(), static_cast<std::uint32_t>(pieces.size())});

  nodes_.push_back({.count = static_cast<std::uint32_t>(pieces.size())});
  std::vector<std::pair<std::size_t, std::size_t>> open{{0, 0}};
  while (!open.empty()) {
    const auto [number, depth] = open.back();
    open.pop_back();
    const Node node = nodes_[number];
    const std::span<TreePiece> own = std::span(pieces).subspan(node.first, node.count);
    PieceHeap all;
    for (const TreePiece& piece : own) all.add(piece.box);
    nodes_[number].box = all.box;
    if (own.size() <= kLeafTriangles) continue;
    const auto lower = static_cast<std::uint32_t>(split_pieces(own, depth < kFreeTreeDepth));
    nodes_[number] = {all.box, static_cast<std::uint32_t>(nodes_.size()), 0};
    for (const Node& child : {Node{{}, node.first, lower}, Node{{}, node.first + lower, node.count - lower}}) {
      open.emplace_back(nodes_.size(), depth + 1);
      nodes_.push_back(child);
    }
  }
  entries_.reserve(pieces.size());
  for (const TreePiece& piece : pieces) entries_.push_back({triangles[piece.number], piece.number});
}

std::optional<TriangleTouch> TriangleTree::first_touch(const Passage& passage) const {
  struct Waiting {
    const Node* node;
    double fraction;
  };
  const PassageEntry entry(passage);
  std::optional<TriangleTouch> first;
  std::pair<double, std::uint32_t> best{1, std::numeric_limits<std::uint32_t>::max()};
  std::array<Waiting, kMaxTreeDepth> stack;
  std::size_t waiting = 0;
  stack[waiting++] = {nodes_.data(), entry(nodes_[0].box)};
  while (waiting > 0) {
    const auto [node, fraction] = stack[--waiting];
    if (fraction > best.first) continue;
    if (node->count == 0) {
      Waiting nearer{&nodes_[node->first], entry(nodes_[node->first].box)};
      Waiting farther{nearer.node + 1, entry(nearer.node[1].box)};
      if (farther.fraction < nearer.fraction) std::swap(nearer, farther);
      if (farther.fraction <= best.first) stack[waiting++] = farther;
      stack[waiting++] = nearer;
      continue;
    }
    for (const Entry& one : std::span(entries_).subspan(node->first, node->count)) {
      const auto touch = one.triangle.first_touch(passage, best.first);
      if (!touch || std::pair(touch->fraction, one.number) > best) continue;
      best = {touch->fraction, one.number};
      first = touch;
    }
  }
  return first;
}

}  // namespace tidepool::detail
