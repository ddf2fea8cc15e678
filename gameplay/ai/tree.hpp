// A behaviour tree made ready to run, with every tree that it uses written out in place.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "tidepool/leaves.hpp"

namespace tidepool::detail {

enum class NodeKind : std::uint8_t { sequence, selector, parallel, inverter, repeat, cooldown, leaf };

struct Node {
  NodeKind kind = NodeKind::leaf;
  bool is_condition = false;  ///< It answers at once, so it can be asked again while something else runs.
  bool interrupts = true;     ///< Of a sequence or selector.
  bool until_any = false;     ///< Of a parallel.
  std::uint32_t end = 0;      ///< The node after its last descendant. Its first child comes right after it.
  std::uint32_t memory = 0;   ///< Where its memory starts in a life's block.
  int times = 0;              ///< Of a repeat. Zero has no end.
  double seconds = 0;         ///< Of a cooldown.
  std::shared_ptr<const AnyLeaf> leaf{};
};

struct Tree {
  std::string name{};
  std::vector<Node> nodes{};         ///< Depth first. The root is the first.
  std::vector<std::string> names{};  ///< Of the nodes.
  /// A life's block as it starts: the nodes' memories, and from `statuses` on what each node last answered.
  std::vector<std::byte> fresh{};
  std::size_t statuses = 0;
};

}  // namespace tidepool::detail
