// A game as the server loads it: from `game.toml`, from a pool table, or filled in by a program.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tidepool/manifest.hpp"
#include "tidepool/result.hpp"

namespace tidepool {

/// What only the server needs to know.
struct ServerSettings {
  std::uint32_t max_players = 64;
  /// State bytes a second for each client, at least 1000. Zero lifts the budget.
  std::uint32_t budget_bytes_per_second = 256'000;
  /// The side of an interest cell, in metres. Zero means half the view radius.
  float cell_size = 0;
  /// Seconds, from 0.5 to 60, for which a removal's cause and last state wait for a client that is behind.
  double history = 3;
  /// Seconds of silence, from 1 to 3600, after which a client is dropped.
  double timeout = 30;
  /// Seeds `World::random`.
  std::uint64_t seed = 1;

  /// Where the counters start. Tests and soaks set them just below their wraps.
  Tick first_tick = 1;
  std::uint32_t first_generation = 1;
  std::uint16_t first_sequence = 0;
};

struct GameConfig {
  Manifest manifest{};
  ServerSettings settings{};
  /// The name of the rules that the file asks for, for a server that has several. Empty if it asks for none.
  std::string rules{};
  /// What was ignored or skipped while loading, each with its file and row.
  std::vector<std::string> warnings{};
};

/// Gives a file's bytes, or an error that says why not.
using FileReader = std::function<Result<std::string>(const std::string& path)>;

/// Loads a game file (`.toml`) with the tables that it names, or one pool table as a game of its own.
/// Fails with `bad_file` and a message that gives the file, row and column, and what would be right.
Result<GameConfig> load_game(const std::string& path);
/// The same, from somewhere other than the disk.
Result<GameConfig> load_game(const std::string& path, const FileReader& read);

}  // namespace tidepool
