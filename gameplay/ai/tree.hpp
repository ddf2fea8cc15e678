// A compiled behaviour tree: a flat array of nodes, with every subtree that it uses inlined.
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
  bool interrupts = true;     ///< For a sequence or selector.
  bool until_any = false;     ///< For a parallel.
  std::uint32_t end = 0;      ///< The node after its last descendant. Its first child comes right after it.
  std::uint32_t memory = 0;   ///< The offset of its memory in an AI's block.
  int times = 0;              ///< For a repeat. Zero is for ever.
  double seconds = 0;         ///< For a cooldown.
  std::shared_ptr<const AnyLeaf> leaf{};
};

struct Tree {
  std::string name{};
  std::vector<Node> nodes{};         ///< Depth first. The root is the first.
  std::vector<std::string> names{};  ///< One for each node.
  /// The initial contents of an AI's block: each node's memory, and from offset `statuses` each node's last status.
  std::vector<std::byte> initial_memory{};
  std::size_t statuses = 0;
};

}  // namespace tidepool::detail
