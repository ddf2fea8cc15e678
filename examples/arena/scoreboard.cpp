#include "examples/arena/scoreboard.hpp"

namespace arena {

void Scoreboard::add(tp::World& world, tp::PlayerId player) {
  const tp::ListRef<ScoreRow> board = world.list(game_.scoreboard);
  tp::ItemId& listed = rows_[player];
  if (board.contains(listed)) return;
  if (const auto row = board.add({.player = player})) listed = *row;
}

void Scoreboard::remove(tp::World& world, tp::PlayerId player) {
  if (const auto row = rows_.extract(player)) world.list(game_.scoreboard).remove(row.mapped());
}

void Scoreboard::record(tp::World& world, const tp::Death& death) const {
  if (!death.by.player && !death.player) return;
  count(world, death.by.player, &ScoreRow::kills);
  count(world, death.player, &ScoreRow::deaths);
  // This fails only past the limit on events in one tick, and then the kill feed misses a line.
  static_cast<void>(world.send(game_.kill, {death.by.player, death.player, death.victim.pool().key(), death.points}));
}

void Scoreboard::count(tp::World& world, tp::PlayerId id, int ScoreRow::*column) const {
  const auto listed = rows_.find(id);
  const tp::ListRef<ScoreRow> board = world.list(game_.scoreboard);
  if (listed == rows_.end() || !board.contains(listed->second)) return;
  ScoreRow row = *board.get(listed->second);
  ++(row.*column);
  row.score = world.find(id)->get(game_.score);
  board.change(listed->second, row);
}

void Scoreboard::begin(tp::World& world) {
  for (const tp::Player player : world.players()) add(world, player.id());
}

tp::PlayerId Scoreboard::leader(tp::World& world) const {
  tp::PlayerId first;
  int best = 0;
  for (const tp::Player player : world.players()) {
    const int score = player.get(game_.score);
    if (score < best) continue;
    first = score > best ? player.id() : tp::PlayerId();
    best = score;
  }
  return first;
}

}  // namespace arena
