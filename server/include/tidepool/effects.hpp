// Effects on the server: a slot and a lifespan, nothing visual.
#pragma once

#include "tidepool/world.hpp"

namespace tidepool {

struct EffectOptions {
  /// In the world; for an attached effect, relative to its socket unless the anchor says `keep_world`.
  Transform transform{};
  PlayerId owner{};
  bool auto_activate = true;         ///< False places it unplayed, for as long as it takes until `play`.
  bool reset = false;                ///< Clients rewind the instance that they reuse before they play it.
  std::optional<double> lifespan{};  ///< Seconds from when it starts to play. Unset takes the pool's.
};

/// What an effect is attached to.
struct EffectAnchor {
  ActorId actor{};
  ItemId part{};              ///< One of the actor's parts, or null for the actor itself.
  std::string_view socket{};  ///< Of the actor's pool, or of the part's class. Empty is the actor or the part itself.
  bool keep_world = false;    ///< The effect's transform is given in the world.
  /// What it does when the actor is deactivated, or the part is removed or changed.
  WithParent with_parent = WithParent::sleep;
};

/// An effect is an actor of a pool of kind `effect`, and `World::activate` spawns one with the default options.
///
/// One that has a lifespan and plays from its first tick is a **one-shot**. It costs one activation record: clients end
/// it by their own clocks, so its lifespan cannot change afterwards. It can still be deactivated early.
class Effects {
 public:
  explicit Effects(detail::WorldState& world) : world_(world) {}
  Effects(const Effects&) = delete;
  Effects& operator=(const Effects&) = delete;

  /// Fails as `World::activate` does, or with `invalid_argument` if the pool is not of effects.
  Result<Actor> spawn(PoolId pool, const EffectOptions& options = {});
  /// Also fails with `stale_id` for an actor or part that has gone, and as `Actor::attach` does.
  Result<Actor> spawn_attached(PoolId pool, const EffectAnchor& anchor, const EffectOptions& options = {});

  /// Starts an unplayed effect, and its lifespan. False if it is playing already, or over.
  bool play(ActorId effect);
  [[nodiscard]] bool playing(ActorId effect) const;

 private:
  detail::WorldState& world_;
};

}  // namespace tidepool
