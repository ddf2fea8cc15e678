// The hooks through which the world calls its systems. A game's own `System` gets some of them through an adapter.
#pragma once

#include <cstddef>

namespace tidepool {
struct Manifest;
}

namespace tidepool::detail {

struct Entity;

/// Each hook is called on the systems in the order of the world's `SystemList`.
class WorldSystem {
 public:
  virtual ~WorldSystem() = default;

  /// Once, when every pool is preallocated and every system is installed, before the rules' `on_start`.
  virtual void start() {}
  /// After `start`, and at the start of each later match, before the rules' `on_match_start`. The level is the new one.
  virtual void on_match_start() {}
  /// The player has entered the present match, and the rules' `on_enter` has returned.
  virtual void on_entered(Entity& /*player*/) {}
  /// The stages of a tick, around the rules' `on_tick`. Queued notifications are delivered after each call.
  virtual void before_steps() {}
  virtual void run_steps() {}
  virtual void before_rules() {}
  virtual void after_rules() {}
  virtual void after_timers() {}
  /// For events that later systems caused in `after_timers`.
  virtual void last_call() {}

  // These are called in the middle of a change, so they must not call the game's code, or begin or end an actor.
  /// Its transform, velocity, owner and lifespan are set; whoever activated it has not seen it yet.
  virtual void on_activated(Entity& /*actor*/) {}
  /// It can be read until the tick ends.
  virtual void on_deactivated(Entity& /*actor*/) {}
  /// Either pawn may be null. `was` may be in the middle of its deactivation.
  virtual void on_possessed(Entity& /*player*/, Entity* /*was*/, Entity* /*now*/) {}
  /// The word that `ActorPool::Hooks` names has changed.
  virtual void on_watched_word(Entity& /*actor*/) {}
  /// May move a `pushed` actor for one tick, and set its position only. False leaves that to the world.
  virtual bool move_pushed(Entity& /*actor*/) { return false; }
  /// Every actor has been deactivated, and the level is the next. Nothing of this match may reach the next.
  virtual void on_match_end() {}
  /// The match's last tick has been sent, so what it left for clients to see, such as scores, can start again.
  virtual void clear_results() {}
  /// Pools were added, resized, or cleared and given new options.
  virtual void on_pools_rebuilt() {}
  /// About how much `on_pools_rebuilt` would allocate for those pools, if it is more than a few words for each slot.
  [[nodiscard]] virtual std::size_t bytes_to_warm(const Manifest& /*next*/) const { return 0; }
};

}  // namespace tidepool::detail
