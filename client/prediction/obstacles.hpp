// What stops the player's own stock projectile as it is drawn, a round trip before the server can say so.
#pragma once

#include "client/mirror/mirror.hpp"
#include "common/level/capsule.hpp"

namespace tidepool::detail {

class Obstacles {
 public:
  Obstacles(Mirror& mirror, PlayerId player) : mirror_(mirror), player_(player) {}

  /// Actors have moved.
  void forget() { gathered_ = false; }
  /// If something is in the way, moves `to` there, and says `hit` or `blocked`.
  std::optional<Cause> stop(Vec3 from, Vec3& to, const LevelGeometry* geometry);

 private:
  [[nodiscard]] Team team_of(PlayerId player) const;
  void gather();

  Mirror& mirror_;
  PlayerId player_;
  std::vector<Capsule> bodies_;
  bool gathered_ = false;
};

}  // namespace tidepool::detail
