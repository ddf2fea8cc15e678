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

/// It closes in on the nearest enemy and circles it, and goes out of its way for a pickup. With neither, it roams.
class Tactics {
 public:
  explicit Tactics(std::uint64_t seed) : random_(seed) {}

  /// Once a tick.
  Intent decide(const Client& client, const ActorView& pawn);

 private:
  void change_mind(const Manifest& manifest);

  Random random_;
  int ticks_left_ = 0;  ///< Until it changes those below.
  Vec3 destination_{};
  float circling_ = 1;  ///< Which way round.
  float aim_error_ = 0;
};

}  // namespace tidepool::apps
