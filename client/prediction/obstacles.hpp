// What stops the player's own stock projectile as it is drawn, a round trip before the server can say so.
#pragma once

#include "client/mirror/mirror.hpp"
#include "common/sim/collision/capsule.hpp"

namespace tidepool::detail {

class Obstacles {
 public:
  struct Stop {
    Cause cause = Cause::blocked;
    ActorId actor{};  ///< For a hit.
  };

  Obstacles(Mirror& mirror, PlayerId player) : mirror_(mirror), player_(player) {}

  /// Actors have moved.
  void forget() { gathered_ = false; }
  /// If something is in the way, moves `to` there, and says `hit` or `blocked`.
  std::optional<Stop> stop(Vec3 from, Vec3& to, const LevelGeometry* geometry);
  /// The server's projectile has flown on through that actor, which may be null.
  void note_passed(ActorId actor);

 private:
  [[nodiscard]] Team team_of(PlayerId player) const;
  void gather();

  Mirror& mirror_;
  PlayerId player_;
  std::vector<std::pair<ActorId, Capsule>> bodies_;
  std::vector<ActorId> allies_;  ///< Of no player, so that only a shot can tell.
  bool gathered_ = false;
};

}  // namespace tidepool::detail
