#include "server/session/recorder.hpp"

#include "common/base/ticks.hpp"
#include "server/world/level_system.hpp"

namespace tidepool::detail {

Recorder::Recorder(RecordingSink sink, WallTime started, WorldState& world, Replicator& replicator)
    : writer_(std::move(sink), true, started),
      world_(world),
      replicator_(replicator),
      observer_(&replicator.open_observer(*this)) {
  const bool has_levels = LevelSystem::of(world).level() != nullptr;
  writer_.begin_poll({});
  writer_.add_control(Welcome{.first_sequence = world.settings().first_sequence,
                              .manifest = world.catalog().manifest(),
                              .match_follows = has_levels});
  if (has_levels) write_match(0);
}

/// It uses the game's clock, so that a replay is smooth however late the ticks ran.
Time Recorder::time_of_tick() const {
  const auto ticks = static_cast<double>(world_.tick() - world_.settings().first_tick + 1);
  return to_time(ticks / world_.catalog().manifest().tick_rate);
}

void Recorder::write_match(Tick after) {
  const LevelConfig* level = LevelSystem::of(world_).level();
  if (std::exchange(level_, level) != level) writer_.add_control(level_message_of(*level));
  writer_.add_control(MatchStart{world_.match_number(), after});
}

void Recorder::begin_tick() {
  if (observer_ == nullptr) return;
  writer_.begin_poll(time_of_tick());
  const Manifest& manifest = world_.catalog().manifest();
  if (std::exchange(manifest_number_, manifest.number) != manifest.number) writer_.add_control(manifest);
}

void Recorder::end_tick() {
  if (observer_ == nullptr) return;
  if (const Sequence next = observer_->next_sequence(); next > unacknowledged_) {
    Ack ack;
    ack.ranges[ack.count++] = {std::exchange(unacknowledged_, next), next - 1};
    observer_->on_ack(ack, world_.tick());
  }
  if (std::exchange(match_number_, world_.match_number()) != world_.match_number()) write_match(world_.tick());
  writer_.end_poll(false);
  if (writer_.keyframe_due()) {
    if (const auto keyframe = observer_->keyframe(world_.tick())) writer_.add_keyframe(*keyframe);
  }
  if (error() != nullptr) close_observer();
}

void Recorder::stop(const Disconnect& why) {
  if (observer_ == nullptr) return;
  writer_.begin_poll(time_of_tick());
  writer_.stop(why);
  close_observer();
}

void Recorder::close_observer() {
  replicator_.close_observer();
  observer_ = nullptr;
}

}  // namespace tidepool::detail
