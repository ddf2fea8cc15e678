// The match clock, and all that happens when a match ends and the next begins.
#pragma once

#include <vector>

#include "examples/arena/scoreboard.hpp"

namespace arena {

/// In the intermission the field is empty, nobody can be hurt, and the scores stand.
class Match {
 public:
  Match(const Game& game, const Scoreboard& scoreboard) : game_(game), scoreboard_(scoreboard) {}

  /// Fails unless the file gives a match its length.
  static tp::Result<void> check(const tp::Manifest& manifest);
  void start(tp::World& world);
  /// Call it at the start of each match.
  void begin(tp::World& world);
  void tick(tp::World& world);

 private:
  void finish(tp::World& world);
  static void move_on(tp::Levels& levels);
  void enter(tp::World& world, MatchState state, int seconds);

  const Game& game_;
  const Scoreboard& scoreboard_;
  std::vector<std::string_view> spawners_;
  int match_seconds_ = 0;
  tp::Tick ends_at_ = 0;
};

}  // namespace arena
