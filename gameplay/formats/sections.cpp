#include "gameplay/formats/sections.hpp"

#include "server/config/module_sections.hpp"

namespace tidepool::detail {
namespace {

void read_ai(const Setting& document, GameConfig& game) {
  if (const auto* trees = document.find("trees")) game.ai.trees = read_tree_section(*trees);
  if (const auto* spawners = document.find("spawners")) game.ai.spawners = read_spawner_section(*spawners);
  for (const Setting& pool : pool_entries(document)) {
    if (const auto* tree = pool.find("tree"))
      game.ai.pool_trees.push_back({pool.key, tree->text(), tree->place.text()});
    if (const auto* spacing = pool.find("spacing")) {
      game.ai.pool_spacings.push_back(
          {pool.key, static_cast<float>(spacing->real(0, limits::kMaxAiSpacing)), spacing->place.text()});
    }
  }
}

void read_solid_pools(const Setting& document, GameConfig& game) {
  for (const Setting& pool : pool_entries(document)) {
    if (const auto* solid = pool.find("solid"); solid != nullptr && solid->flag())
      game.solid_pools.push_back({pool.key, {solid->place.text()}});
  }
}

}  // namespace

WordList module_sections() { return {"stock", "weapons", "trees", "spawners"}; }

WordList module_pool_keys() { return {"shape", "layer", "projectile", "tree", "spacing", "solid", "physics"}; }

WordList module_level_keys() { return {"movers", "triggers"}; }

std::span<const Setting> pool_entries(const Setting& document) {
  const Setting* pools = document.find("pools");
  return pools != nullptr ? pools->entries() : std::span<const Setting>();
}

std::vector<std::pair<std::string, const Setting*>> level_entries(const Setting& document, std::string_view key) {
  std::vector<std::pair<std::string, const Setting*>> all;
  const Setting* levels = document.find("levels");
  if (levels == nullptr) return all;
  for (const Setting& level : levels->entries()) {
    const Setting* table = level.find(key);
    if (table == nullptr) continue;
    for (const Setting& entry : table->entries()) all.emplace_back(level.key, &entry);
  }
  return all;
}

void read_modules(const Setting& file, GameConfig& game, LevelScenes& scenes) {
  const Setting document = with_spawn_nodes_placed(file, scenes);
  for (const char* key : {"movers", "triggers"}) {
    for (const auto& [level, section] : level_entries(document, key)) {
      if (const auto* node = section->find("node")) (void)scenes.claim_one(*node, level);
    }
  }
  read_combat(document, game);
  read_ai(document, game);
  read_solid_pools(document, game);
  read_physics(document, game);
  read_movers(document, game, scenes);
  read_triggers(document, game, scenes);
}

void describe_modules(const GameConfig& game, Json& report) {
  describe_combat(game, report);
  describe_ai(game, report);
  for (const SolidPool& solid : game.solid_pools)
    report["pools"][number_of(game.manifest.pools, solid.pool) - 1]["solid"] = true;
  describe_physics(game, report);
  describe_movers(game, report);
  describe_triggers(game, report);
}

}  // namespace tidepool::detail
