// The scoreboard and the kill feed. The stock score rule awards the points.
#pragma once

#include <unordered_map>

#include "examples/arena/game.hpp"
#include "tidepool/combat.hpp"
#include "tidepool/world.hpp"

namespace arena {

class Scoreboard {
 public:
  explicit Scoreboard(const Game& game) : game_(game) {}

  void add(tp::World& world, tp::PlayerId player);
  void remove(tp::World& world, tp::PlayerId player);
  void record(tp::World& world, const tp::Death& death) const;
  /// A new match has emptied the list. Every player gets a row again.
  void begin(tp::World& world);
  /// Null for a draw, or if nobody has scored.
  [[nodiscard]] tp::PlayerId leader(tp::World& world) const;

 private:
  void count(tp::World& world, tp::PlayerId id, int ScoreRow::*column) const;

  const Game& game_;
  std::unordered_map<tp::PlayerId, tp::ItemId> rows_;
};

}  // namespace arena
