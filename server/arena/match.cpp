#include "server/arena/match.hpp"

#include <algorithm>

#include "server/arena/floor.hpp"

namespace arena {
namespace {

constexpr int kIntermissionSeconds = 5;

}  // namespace

void Match::start(tp::World& world) {
  match_seconds_ = world.get(game_.time_left);
  enter(world, MatchState::playing, match_seconds_);
}

void Match::tick(tp::World& world) {
  if (world.tick() >= ends_at_) {
    if (world.get(game_.match_state) == MatchState::playing) {
      // No longer than a match, so that it fits the field's range.
      enter(world, MatchState::intermission, std::min(kIntermissionSeconds, match_seconds_));
    } else {
      for (const tp::Player player : world.players()) player.set(game_.score, 0);
      enter(world, MatchState::playing, match_seconds_);
    }
  }
  const int rate = world.manifest().tick_rate;
  world.set(game_.time_left, static_cast<int>((ends_at_ - world.tick() + rate - 1) / rate));
}

void Match::enter(tp::World& world, MatchState state, int seconds) {
  world.set(game_.match_state, state);
  ends_at_ = tick_after(world, seconds);
}

}  // namespace arena
