#include "server/systems/ai/ai_system.hpp"
#include "server/systems/ai/spawner_checks.hpp"
#include "server/systems/ai/spawner_system.hpp"
#include "server/systems/ai/tree_compiler.hpp"
#include "server/systems/systems.hpp"

namespace tidepool::detail {

Result<void> resolve_ai(GameConfig& game, Rules& rules) {
  if (const auto trees = compile_trees(game, rules.leaves()); !trees) return trees.error();
  return check_spawners(game);
}

void install_ai(WorldState& world, const GameConfig& game, Rules& rules) {
  world.install(SystemSlot::spawners, std::make_unique<SpawnerSystem>(world, game.ai.spawners));
  world.install(SystemSlot::ai,
                std::make_unique<AiSystem>(world, *compile_trees(game, rules.leaves()), game.ai.pool_trees));
}

}  // namespace tidepool::detail
