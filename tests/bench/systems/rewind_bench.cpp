// What a rewound ray costs beside one in the present, and what keeping the history adds to a tick.
#include <string>

#include "tests/bench/systems/harness.hpp"
#include "tests/support/rig.hpp"
#include "tidepool/queries.hpp"

namespace tidepool::bench {
namespace {

constexpr int kRaysPerTick = 500;

/// Runners, as dense at any number, of whom one in a hundred teleports in each tick.
class RunningCrowd {
 public:
  RunningCrowd(std::uint32_t count, double max_rewind)
      : rig_(declare(count), configure(max_rewind)), half_width_(5 * std::sqrt(static_cast<float>(count))) {
    for (std::uint32_t i = 0; i < count; ++i) {
      runners_.push_back(*rig_.world().activate(PoolId("Runner")));
      send_off(runners_.back());
    }
    for (int i = 0; i < 30; ++i) time_tick();
  }

  /// Microseconds.
  double time_tick() {
    for (std::size_t i = 0; i < runners_.size() / 100; ++i) {
      send_off(runners_[random_.below(static_cast<std::uint32_t>(runners_.size()))]);
    }
    const double start = thread_seconds();
    rig_.step();
    return (thread_seconds() - start) * 1e6;
  }

  /// Nanoseconds for each ray of 30 m. The first of a tick makes the index catch up.
  double time_rays(int count, std::optional<double> lag) {
    QueryFilter filter;
    if (lag) filter.as_seen = Sight{{}, static_cast<double>(rig_.world().tick()) - *lag};
    const double start = thread_seconds();
    for (int i = 0; i < count; ++i) {
      const Vec3 from = any_place();
      hits.at(lag ? 1 : 0) += rig_.world().queries().ray(from, from + any_way() * 30, filter) ? 1 : 0;
    }
    return (thread_seconds() - start) * 1e9 / count;
  }

  std::array<int, 2> hits{};  ///< In the present, and rewound.

 private:
  static Schema declare(std::uint32_t count) {
    Schema schema;
    schema.pool("Runner", {.size = count, .shape = {.radius = 0.5F, .height = 2}});
    return schema;
  }
  static GameConfig configure(double max_rewind) {
    GameConfig game;
    game.settings.max_rewind = max_rewind;
    return game;
  }
  Vec3 any_place() { return Vec3{random_.between(-1, 1), random_.between(-1, 1), 0} * half_width_; }
  Vec3 any_way() { return rotate(Quat::from_yaw(random_.between(-kPi, kPi)), {1, 0, 0}); }
  void send_off(const Actor& runner) {
    runner.teleport({.position = any_place()});
    runner.set_velocity(any_way() * 6);
  }

  testing::Rig rig_;
  float half_width_;
  Random random_{1};
  std::vector<Actor> runners_;
};

void compare_rewinding(std::uint32_t count, const std::string& name) {
  RunningCrowd with(count, 0.5), without(count, 0);
  std::vector<double> recording, plain, first_now, first_then, now, then;
  constexpr int kTicks = 150;
  // They take turns, so that the machine's other work falls on both.
  for (int tick = 0; tick < kTicks; ++tick) {
    plain.push_back(without.time_tick());
    without.time_rays(1, {});
    recording.push_back(with.time_tick());
    first_now.push_back(with.time_rays(1, {}) / 1000);
    now.push_back(with.time_rays(kRaysPerTick, {}));
    first_then.push_back(with.time_rays(1, 6.5) / 1000);
    then.push_back(with.time_rays(kRaysPerTick, 6.5));
  }
  report("a present ray among " + name + " moving actors", median(now), "ns");
  report("  rays that hit", 100.0 * with.hits[0] / (kTicks * (kRaysPerTick + 1)), "%");
  report("  a rewound ray over that", median(then) / median(now), "times");
  report("  rewound rays that hit", 100.0 * with.hits[1] / (kTicks * (kRaysPerTick + 1)), "%");
  report("  a tick's first present ray", median(first_now), "us");
  report("  its first rewound ray over that", median(first_then) / median(first_now), "times");
  report("  a tick with max_rewind = 0", median(plain), "us");
  report("  a tick with history over that", median(recording) / median(plain), "times");
}

}  // namespace

void bench_rewind() {
  compare_rewinding(100, "100");
  compare_rewinding(10'000, "10,000");
}

}  // namespace tidepool::bench
