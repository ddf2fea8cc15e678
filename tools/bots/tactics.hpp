// Where a bot walks and what it shoots at, in any game whose actors have `health`.
#pragma once

#include "tidepool/client.hpp"
#include "tidepool/random.hpp"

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
  Intent decide(const Client& client, const ActorView& pawn);

 private:
  void pick_new_plan(const Manifest& manifest);
  void learn_level(const Match& match);
  [[nodiscard]] Vec3 around_walls(Vec3 here, Vec3 walk) const;

  Random random_;
  int ticks_left_ = 0;  ///< Until the three members below are picked again.
  Vec3 destination_{};
  float circling_ = 1;  ///< 1 or -1: the direction in which it circles.
  float aim_error_ = 0;
  std::shared_ptr<const LevelMesh> mesh_;
  std::shared_ptr<const LevelGeometry> walls_;  ///< Null in an open field.
};

}  // namespace tidepool::apps
