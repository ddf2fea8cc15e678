// Loads the game that the flags name, and makes the rules that run it.
#pragma once

#include "server/host/flags.hpp"
#include "tidepool/launcher.hpp"
#include "tidepool/transport.hpp"

namespace tidepool::detail {

struct GameSetup {
  GameConfig game;      ///< As loaded, with the flags' changes.
  GameConfig resolved;  ///< The same with what the rules declare.
  std::unique_ptr<Rules> rules;
};

/// The game's files with the flags' changes. It needs no rules, and is safe on any thread.
Result<GameConfig> load_flagged_game(const Flags& flags, const LauncherOptions& options);

/// Every failure comes from the game's files or the rules' declarations, and names the file.
Result<GameSetup> set_up_game(const Flags& flags, const LauncherOptions& options);

/// The same game for one of many matches, with rules of its own. It shares what was built for the original's levels,
/// and leaves `resolved` empty. It is safe on any thread.
Result<GameSetup> set_up_match(const GameSetup& original, const std::string& name, const LauncherOptions& options);

/// For the one listener that all of the process's matches share.
TransportOptions listener_options(const ServerSettings& settings, const Flags& flags);

}  // namespace tidepool::detail
