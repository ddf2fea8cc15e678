#include "server/arena/scoreboard.hpp"

namespace arena {

void Scoreboard::add(tp::World& world, tp::PlayerId player) {
  if (const auto row = world.list(game_.scoreboard).add({.player = player})) rows_[player] = *row;
}

void Scoreboard::remove(tp::World& world, tp::PlayerId player) {
  if (const auto row = rows_.extract(player)) world.list(game_.scoreboard).remove(row.mapped());
}

void Scoreboard::record(tp::World& world, const tp::Death& death) const {
  if (!death.by.player && !death.player) return;
  count(world, death.by.player, &ScoreRow::kills);
  count(world, death.player, &ScoreRow::deaths);
  // It fails only past the most events of one tick, and then the feed goes without this line.
  static_cast<void>(world.send(game_.kill, {death.by.player, death.player, death.victim.pool().key(), death.points}));
}

void Scoreboard::count(tp::World& world, tp::PlayerId id, int ScoreRow::*column) const {
  const auto listed = rows_.find(id);
  if (listed == rows_.end()) return;
  const tp::ListRef<ScoreRow> board = world.list(game_.scoreboard);
  ScoreRow row = *board.get(listed->second);
  ++(row.*column);
  row.score = world.find(id)->get(game_.score);
  board.change(listed->second, row);
}

void Scoreboard::reset(tp::World& world) const {
  for (const tp::Player player : world.players()) player.set(game_.score, 0);
  const tp::ListRef<ScoreRow> board = world.list(game_.scoreboard);
  for (const auto [id, row] : board) board.change(id, {.player = row.player});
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
