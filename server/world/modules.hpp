// What the server calls to set up the stock systems. gameplay/ defines most of these, so the engine includes none of
// it.
#pragma once

#include "tidepool/game_config.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::detail {

class WorldState;
struct PawnSnapshot;

/// Each `resolve` runs on a manifest that has the rules' schema merged in and is valid. It may add to the manifest,
/// and says what is wrong with its part of the game. Each `install` gets a game that has passed.
Result<void> resolve_levels(GameConfig& game, Rules& rules);
/// For a level that has none yet. Each may leave it null. An error need not name the level.
Result<void> build_geometry(LevelConfig& level, const GameConfig& game);
Result<void> build_navigator(LevelConfig& level, GameConfig& game);
Result<void> resolve_combat(GameConfig& game);
Result<void> resolve_ai(GameConfig& game, Rules& rules);
/// Calls each of those below, in the order in which the systems run.
void install_systems(WorldState& world, const GameConfig& game, Rules& rules);
void install_levels(WorldState& world, const GameConfig& game);
void install_effects(WorldState& world);
void install_parts(WorldState& world);
void install_init_states(WorldState& world);
void install_combat(WorldState& world, const GameConfig& game, const Schema& schema);
void install_ai(WorldState& world, const GameConfig& game, Rules& rules);
/// The most that `reload_trees` would allocate.
std::size_t bytes_to_reload_trees(const GameConfig& game, Rules& rules);
/// Between ticks, once the world has the game's pools.
void reload_trees(WorldState& world, const GameConfig& game, Rules& rules);
void reload_spawners(WorldState& world, const GameConfig& game, std::span<const std::string> changed);
/// As `LevelConfig::digest`.
std::uint64_t digest_of(const LevelConfig& level);

/// The pawn as its next step will find it. Lasts until the next call.
const PawnSnapshot& snapshot_of(const Entity& pawn);
/// For lag compensation. Between `run_tick` and `finish_tick`, since the game can move actors up to the very end.
void record_places(WorldState& world);

}  // namespace tidepool::detail
