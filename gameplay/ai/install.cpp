#include "common/schema/checks.hpp"
#include "gameplay/ai/ai_system.hpp"
#include "gameplay/ai/faults.hpp"
#include "gameplay/ai/spawner_checks.hpp"
#include "gameplay/ai/spawner_system.hpp"
#include "gameplay/ai/tree_compiler.hpp"
#include "server/world/modules.hpp"

namespace tidepool::detail {
namespace {

Result<void> check_spacings(const GameConfig& game) {
  const auto& all = game.ai.pool_spacings;
  for (const PoolSpacing& given : all) {
    const auto fault = [&](const std::string& why) { return fault_at(given.origin, "pool " + quote(given.pool), why); };
    const PoolDesc* pool = game.manifest.find_pool(given.pool);
    if (pool == nullptr) return fault(unknown_pool(given.pool, game.manifest));
    if (pool->kind != PoolKind::ai) return fault(R"(spacing needs kind = "ai")");
    if (const auto error = within("spacing", given.spacing, 0, limits::kMaxAiSpacing)) return fault(error->message);
    if (std::ranges::count(all, given.pool, &PoolSpacing::pool) > 1) return fault("it is given two spacings");
  }
  return {};
}

}  // namespace

Result<void> resolve_ai(GameConfig& game, Rules& rules) {
  if (const auto trees = compile_trees(game, rules.leaves()); !trees) return trees.error();
  if (auto sound = check_spacings(game); !sound) return sound;
  return check_spawners(game);
}

void install_ai(WorldState& world, const GameConfig& game, Rules& rules) {
  world.systems().install<SpawnerSystem>("spawners", Phase::after_rules, world, game.ai.spawners);
  world.systems().install<AiSystem>("ai", Phase::after_rules, world, *compile_trees(game, rules.leaves()), game.ai);
}

std::size_t bytes_to_reload_trees(const GameConfig& game, Rules& rules) {
  std::size_t slots = 0;
  for (const PoolDesc& pool : game.manifest.pools) slots += pool.kind == PoolKind::ai ? pool.size : 0;
  return slots * largest_block(*compile_trees(game, rules.leaves()));
}

void reload_trees(WorldState& world, const GameConfig& game, Rules& rules) {
  AiSystem::of(world).replace_trees(*compile_trees(game, rules.leaves()), game.ai);
}

void reload_spawners(WorldState& world, const GameConfig& game, std::span<const std::string> changed) {
  SpawnerSystem::of(world).declare(game.ai.spawners, changed);
}

}  // namespace tidepool::detail
