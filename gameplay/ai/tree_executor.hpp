// Runs one AI's behaviour tree for one tick.
#pragma once

#include "gameplay/ai/ai_state.hpp"

namespace tidepool::detail {

class TreeExecutor {
 public:
  /// The AI must have a tree.
  TreeExecutor(World& world, AiState& ai)
      : agent_(world, ai), ai_(ai), nodes_(ai.tree->nodes.data()), statuses_(ai.block + ai.tree->statuses) {}

  /// Ticks the root. One that has ended starts again.
  void think() { run(0); }
  /// Stops whatever is running.
  void stop() { halt(0, nodes_[0].end); }
  [[nodiscard]] bool is_running(std::uint32_t index) const { return status_of(index) == Status::running; }

 private:
  Status run(std::uint32_t index);
  Status run_sequence(std::uint32_t index);
  Status run_selector(std::uint32_t index);
  Status run_parallel(std::uint32_t index);
  Status run_inverter(std::uint32_t index);
  Status run_repeat(std::uint32_t index);
  Status run_cooldown(std::uint32_t index);
  /// Stops what is running among these nodes.
  void halt(std::uint32_t first, std::uint32_t end);

  /// Returns zero, which is never a child's index, if no child is running.
  [[nodiscard]] std::uint32_t running_child(std::uint32_t index) const;
  [[nodiscard]] Status status_of(std::uint32_t index) const { return static_cast<Status>(statuses_[index]); }
  /// The memory of a repeat or a cooldown.
  [[nodiscard]] Tick& counter(std::uint32_t index) const;

  Agent agent_;
  AiState& ai_;
  const Node* nodes_;
  std::byte* statuses_;
};

}  // namespace tidepool::detail
