// Each module's reader for the game file, and its part of the `--check` report.
#pragma once

#include "server/config/level_scenes.hpp"
#include "server/config/report_json.hpp"
#include "server/config/setting.hpp"

namespace tidepool::detail {

/// The stock rules, shapes and projectiles.
void read_combat(const Setting& document, GameConfig& game);
void describe_combat(const GameConfig& game, Json& report);

/// Each `[pools.NAME]`.
std::span<const Setting> pool_entries(const Setting& document);
/// Each `[levels.LEVEL.key.NAME]`, with the name of its level.
std::vector<std::pair<std::string, const Setting*>> level_entries(const Setting& document, std::string_view key);

/// The game file with each `node` of a spawn point or a spawner claimed, and replaced by the keys that it stands for.
Setting with_spawn_nodes_placed(Setting document, LevelScenes& scenes);

void read_triggers(const Setting& document, GameConfig& game, LevelScenes& scenes);
void describe_triggers(const GameConfig& game, Json& report);

void read_movers(const Setting& document, GameConfig& game, LevelScenes& scenes);
void describe_movers(const GameConfig& game, Json& report);

void read_physics(const Setting& document, GameConfig& game);
void describe_physics(const GameConfig& game, Json& report);

std::vector<TreeDesc> read_tree_section(const Setting& section);
std::vector<SpawnerDesc> read_spawner_section(const Setting& section);
/// Trees and spawners.
void describe_ai(const GameConfig& game, Json& report);

}  // namespace tidepool::detail
