#include "server/config/ai_section.hpp"

#include "server/config/spawner_section.hpp"
#include "server/config/tree_section.hpp"

namespace tidepool::detail {

void read_ai(const Setting& document, GameConfig& game) {
  if (const auto* trees = document.find("trees")) game.ai.trees = read_tree_section(*trees);
  if (const auto* spawners = document.find("spawners")) game.ai.spawners = read_spawner_section(*spawners);
  const Setting* pools = document.find("pools");
  if (pools == nullptr) return;
  for (const Setting& pool : pools->entries()) {
    if (const auto* tree = pool.find("tree"))
      game.ai.pool_trees.push_back({pool.key, tree->text(), tree->place.text()});
    if (const auto* spacing = pool.find("spacing")) {
      game.ai.pool_spacings.push_back(
          {pool.key, static_cast<float>(spacing->real(0, limits::kMaxAiSpacing)), spacing->place.text()});
    }
  }
}

}  // namespace tidepool::detail
