// Where a bot walks and what it shoots at, in any game whose actors have `health`.
#pragma once

#include "tidepool/random.hpp"
#include "tools/bots/eyes.hpp"

namespace tidepool::apps {

struct Intent {
  Vec3 walk{};  ///< A length of 1 is full speed.
  float aim = 0;
  bool fire = false;
};

/// Closes in on the nearest enemy and circles it, and makes a detour for a pickup. With neither, it roams. It considers
/// only what is in line of sight, and follows a wall that is in its way.
class Tactics {
 public:
  explicit Tactics(std::uint64_t seed) : random_(seed) {}

  /// Call it once a tick.
  Intent decide(const Eyes& eyes, const PlayerView& self, const ActorView& pawn);

 private:
  void pick_new_plan(const Manifest& manifest);
  [[nodiscard]] Vec3 around_walls(const LevelGeometry* walls, Vec3 here, Vec3 walk) const;

  Random random_;
  int ticks_left_ = 0;  ///< Until the three members below are picked again.
  Vec3 destination_{};
  float circling_ = 1;  ///< 1 or -1: the direction in which it circles.
  float aim_error_ = 0;
};

}  // namespace tidepool::apps
