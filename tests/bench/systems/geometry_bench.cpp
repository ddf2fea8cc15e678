// What a ray costs in a small mesh and a large one, and what a step of stock movement costs.
#include <string>

#include "tests/bench/systems/harness.hpp"
#include "tidepool/movement.hpp"
#include "tidepool/world.hpp"

namespace tidepool::bench {
namespace {

constexpr float kHillsHalfWidth = 100;
constexpr int kQueriesPerRound = 2000;

/// The same hills at any detail, so that the same rays hit.
std::shared_ptr<const LevelGeometry> make_hills(std::uint32_t columns, std::uint32_t rows) {
  LevelMesh mesh;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    for (std::uint32_t column = 0; column <= columns; ++column) {
      const float x = kHillsHalfWidth * (2 * static_cast<float>(column) / static_cast<float>(columns) - 1);
      const float y = kHillsHalfWidth * (2 * static_cast<float>(row) / static_cast<float>(rows) - 1);
      mesh.vertices.push_back({x, y, 5 * std::sin(x / 12) * std::cos(y / 15)});
      if (row == 0 || column == 0) continue;
      const std::uint32_t last = row * (columns + 1) + column, below = last - columns - 1;
      mesh.triangles.push_back({below - 1, below, last});
      mesh.triangles.push_back({below - 1, last, last - 1});
    }
  }
  return *make_geometry(mesh);
}

/// Nanoseconds for a ray of up to 140 m, from above the hills to among them.
double time_rays(const LevelGeometry& hills, std::uint64_t seed, int& hits) {
  Random random(seed);
  const double start = thread_seconds();
  for (int i = 0; i < kQueriesPerRound; ++i) {
    const Vec3 from{random.between(-50, 50), random.between(-50, 50), 6};
    const Vec3 to{random.between(-50, 50), random.between(-50, 50), random.between(-6, 6)};
    hits += hills.ray(from, to) ? 1 : 0;
  }
  return (thread_seconds() - start) * 1e9 / kQueriesPerRound;
}

/// Nanoseconds for a step of a walk in a circle.
double time_steps(const LevelGeometry& hills, MoveState& state) {
  const double start = thread_seconds();
  for (int i = 0; i < kQueriesPerRound; ++i) {
    const float heading = 2 * kPi * static_cast<float>(i) / 1000;
    state = step_movement(state, {std::cos(heading), std::sin(heading)}, {}, &hills, 1.0F / 30);
  }
  if (!state.grounded) detail::fail("the benchmark's walker left the ground");
  return (thread_seconds() - start) * 1e9 / kQueriesPerRound;
}

}  // namespace

void bench_level_rays() {
  const std::array meshes{make_hills(25, 20), make_hills(250, 200)};
  const std::array<std::string, 2> sizes{"1,000", "100,000"};
  std::array<std::vector<double>, 2> rays, steps;
  std::array<int, 2> hits{};
  std::array<MoveState, 2> walkers{{{{0, 0, 2}}, {{0, 0, 2}}}};
  constexpr int kRounds = 50;
  // They take turns, so that the machine's other work falls on both.
  for (std::uint64_t round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < 2; ++i) {
      rays.at(i).push_back(time_rays(*meshes.at(i), round, hits.at(i)));
      steps.at(i).push_back(time_steps(*meshes.at(i), walkers.at(i)));
    }
  }
  for (std::size_t i = 0; i < 2; ++i) {
    report("a ray among " + sizes.at(i) + " triangles", median(rays.at(i)), "ns");
    report("  rays that hit", 100.0 * hits.at(i) / (kRounds * kQueriesPerRound), "%");
    report("a step of movement among " + sizes.at(i) + " triangles", median(steps.at(i)), "ns");
  }
  report_at_most("a ray's cost with 100 times the triangles", median(rays[1]) / median(rays[0]), "times", 5);
}

}  // namespace tidepool::bench
