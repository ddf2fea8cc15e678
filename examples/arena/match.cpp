#include "examples/arena/match.hpp"

#include <algorithm>

#include "tidepool/levels.hpp"
#include "tidepool/spawners.hpp"

namespace arena {
namespace {

constexpr int kIntermissionSeconds = 5;

}  // namespace

tp::Result<void> Match::check(const tp::Manifest& manifest) {
  const auto field = std::ranges::find(manifest.world_fields, "time_left", &tp::FieldDesc::name);
  const auto* initial = std::get_if<std::int64_t>(&field->initial);
  if (initial != nullptr && *initial > 0) return {};
  return tp::Error{tp::ErrorCode::bad_file,
                   "the arena's rules need time_left in [world.fields], as an int with an initial value of at least 1"};
}

void Match::start(tp::World& world) {
  spawners_ = world.spawners().names();
  const auto keep_truce = [this, &world](tp::Damage& blow) {
    if (world.get(game_.match_state) == MatchState::intermission) blow.amount = 0;
  };
  world.combat().adjust_damage(keep_truce).keep();
}

void Match::begin(tp::World& world) {
  match_seconds_ = world.get(game_.time_left);
  enter(world, MatchState::playing, match_seconds_);
}

void Match::tick(tp::World& world) {
  if (world.tick() >= ends_at_) {
    if (world.get(game_.match_state) == MatchState::playing) {
      finish(world);
    } else {
      move_on(world.levels());
    }
  }
  const int rate = world.manifest().tick_rate;
  world.set(game_.time_left, static_cast<int>((ends_at_ - world.tick() + rate - 1) / rate));
}

// The names come from the world's own spawners and levels, so these calls cannot fail.

void Match::finish(tp::World& world) {
  world.set(game_.winner, scoreboard_.leader(world));
  for (const std::string_view name : spawners_) {
    static_cast<void>(world.spawners().stop(name));
    static_cast<void>(world.spawners().despawn(name));
  }
  // No longer than a match, so that it fits the field's range.
  enter(world, MatchState::intermission, std::min(kIntermissionSeconds, match_seconds_));
}

void Match::move_on(tp::Levels& levels) {
  const auto names = levels.names();
  levels.reset_match();
  if (!names.empty()) static_cast<void>(levels.change(names[levels.match_number() % names.size()]));
}

void Match::enter(tp::World& world, MatchState state, int seconds) {
  world.set(game_.match_state, state);
  ends_at_ = world.tick() + tp::Tick{seconds} * world.manifest().tick_rate;
}

}  // namespace arena
