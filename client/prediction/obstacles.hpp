// What the player's own rays and projectiles meet among the things that the client is drawing. It tells a round trip
// before the server can.
#pragma once

#include "client/mirror/mirror.hpp"
#include "common/sim/collision/capsule.hpp"

namespace tidepool::detail {

class Obstacles {
 public:
  Obstacles(Mirror& mirror, PlayerId player) : mirror_(mirror), player_(player) {}

  /// Actors have moved, come or gone.
  void invalidate() { gathered_ = false; }
  /// As `PawnStep::ray`.
  std::optional<RayHit> ray(ActorId pawn, std::span<const std::string> layers, Vec3 from, Vec3 to,
                            const LevelGeometry* geometry);
  /// The same for a projectile, which passes friends. The hit's distance is that of its centre.
  std::optional<RayHit> sweep(const ProjectileDesc& projectile, Vec3 from, Vec3 to, const LevelGeometry* geometry);
  /// The server's projectile has flown on through that actor, which may be null.
  void note_passed(ActorId actor);

 private:
  struct Body {
    ActorId id{};
    Capsule shape{};
    std::size_t pool = 0;  ///< Among the manifest's.
    bool friendly = false;
  };

  [[nodiscard]] Team team_of(PlayerId player) const;
  void gather();
  std::optional<RayHit> cast(Vec3 from, Vec3 to, float radius, std::span<const std::string> layers,
                             const LevelGeometry* geometry, const auto& passes);

  Mirror& mirror_;
  PlayerId player_;
  std::vector<Body> bodies_;     ///< Of the living.
  std::vector<ActorId> allies_;  ///< Friends that no player owns. Only a shot through one reveals it.
  bool gathered_ = false;
};

}  // namespace tidepool::detail
