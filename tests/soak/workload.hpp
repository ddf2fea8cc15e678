// Random operations on any game's pools, through the public API.
#pragma once

#include <map>

#include "tidepool/world.hpp"

namespace tidepool::testing {

class Workload {
 public:
  struct Options {
    std::uint32_t operations_per_tick = 10;
    bool rebuilds = false;  ///< Now and then a pool is rebuilt with another size.
  };

  Workload(World& world, std::uint64_t seed, const Options& options)
      : world_(world), random_(seed), options_(options) {}

  /// One tick's operations, and a step for each actor that it has set going.
  void step();
  /// Stops every actor and every lifespan, so that the game is still.
  void stop();

  /// Where the world did not do as it was told: a new life that was not fresh, or a write that did not read back.
  [[nodiscard]] const std::vector<std::string>& violations() const { return violations_; }

 private:
  struct Gait {
    Vec3 step{};
    Quat turn{};
    float shove = 0;
  };

  void operate();
  void activate();
  void change(const Actor& actor);
  void change_audience(const Actor& actor);
  void change_placement(const Actor& actor);
  void change_player();
  void write_field(const Actor& actor);
  void rebuild();

  const PoolDesc& any_pool();
  std::optional<Actor> any_actor();
  PlayerId any_player();
  Vec3 any_place();
  Vec3 any_offset(float reach);
  Quat any_rotation();

  World& world_;
  Random random_;
  Options options_;
  std::vector<ActorId> actors_;  ///< Some have ended, so that stale ids get their turn.
  std::map<ActorId, Gait> gaits_;
  std::vector<std::string> violations_;
};

}  // namespace tidepool::testing
