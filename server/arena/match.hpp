// The match clock. Scores stand still during the intermission, and start again from zero after it.
#pragma once

#include "server/arena/game.hpp"
#include "tidepool/world.hpp"

namespace arena {

class Match {
 public:
  explicit Match(const Game& game) : game_(game) {}

  void start(tp::World& world);
  void tick(tp::World& world);

 private:
  void enter(tp::World& world, MatchState state, int seconds);

  const Game& game_;
  int match_seconds_ = 0;
  tp::Tick ends_at_ = 0;
};

}  // namespace arena
