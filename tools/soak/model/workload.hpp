// Activates, changes and deactivates actors at random in any game's pools, through the public API.
#pragma once

#include <map>

#include "tidepool/by_name.hpp"
#include "tidepool/soak_report.hpp"

namespace tidepool::testing {

class Workload {
 public:
  struct Options {
    std::uint32_t operations_per_tick = 10;
    bool rebuilds = false;       ///< Now and then a pool is rebuilt with another size.
    bool matches = false;        ///< Now and then the match ends, or the level changes.
    double disruption_rate = 1;  ///< From 0 to 1: scales how often those two happen.
    /// Unless it is empty, only pools and fields whose names start with it are touched, and no player's pawn or team.
    /// There must be such a pool.
    std::string_view prefix{};
  };

  Workload(World& world, std::uint64_t seed, const Options& options)
      : world_(world), random_(seed), options_(options) {}

  /// Does one tick's operations, and moves each actor that it has set in motion.
  void step();

  /// The first time that the world misbehaved: a new actor with stale state, or a write that did not read back.
  [[nodiscard]] const std::optional<Violation>& violation() const { return violation_; }

 private:
  struct RandomMotion {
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
  void disrupt();
  void report(Violation violation);

  // In workload_contents.cpp.
  void check_fresh(const Actor& actor, const PoolDesc& pool, const ActivateOptions& options);
  void move_anywhere(const Actor& actor);
  void write_field(const Actor& actor);
  void write_other_field();
  void change_contents(const Actor& actor);
  void change_list(const AnyList& list, const ListDesc& desc);
  void change_parts(const Actor& actor);
  Value any_value(const FieldDesc& field);

  [[nodiscard]] const PoolDesc& desc_of(const Actor& actor) const { return *world_.pool_desc(actor.pool()); }

  const PoolDesc& any_pool();
  std::optional<Actor> any_actor();
  PlayerId any_player();
  Vec3 any_place();
  Vec3 any_offset(float reach);
  Quat any_rotation();

  World& world_;
  Random random_;
  Options options_;
  std::vector<Actor> actors_;  ///< Some are inactive, so that stale ids and views are tested too.
  std::map<ActorId, RandomMotion> motions_;
  std::optional<Violation> violation_;
};

}  // namespace tidepool::testing
