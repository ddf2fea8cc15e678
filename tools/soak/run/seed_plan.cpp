#include "tools/soak/run/seed_plan.hpp"

namespace tidepool::testing {
namespace {

void start_near_wraps(ServerSettings& settings, Random& random) {
  if (random.chance(0.5)) {
    const int bits = random.chance(0.5) ? 16 : 32;
    settings.first_tick = (Tick{1} << bits) - random.below(200);
  }
  if (random.chance(0.5)) settings.first_generation = ActorId::kMaxGeneration - random.below(8);
  settings.first_sequence = static_cast<std::uint16_t>(0xffff - random.below(200));
}

/// Picks a smaller view, since nothing ever leaves one that covers the world.
void choose_view(GameConfig& game, Random& random) {
  const Vec3 extent = game.manifest.bounds.max - game.manifest.bounds.min;
  const std::uint32_t roll = random.below(100);
  if (roll < 15) {
    game.manifest.view_radius = 0;
  } else if (roll < 85) {
    game.manifest.view_radius = std::max(extent.x, extent.y) * random.between(0.15F, 0.3F);
    game.settings.cell_size = game.manifest.view_radius * random.between(0.3F, 0.6F);
  }
}

void choose_tight_limits(ServerSettings& settings, Random& random) {
  settings.history = random.between(0.5F, 3);
  settings.budget_bytes_per_second = random.chance(0.4) ? 0 : 1000 + random.below(15'000);
  if (settings.budget_bytes_per_second != 0 && random.chance(0.3)) {
    settings.far_distance = random.between(1, 30);
    settings.far_interval = random.between(0.1F, 0.5F);
  }
  settings.timeout = random.between(3, 8);
  if (random.chance(0.5)) settings.resume_grace = random.chance(0.2) ? 0 : random.between(1, 10);
}

}  // namespace

SeedPlan::SeedPlan(std::uint64_t seed, const SoakOptions& options, GameConfig& game, Random& random)
    : strict(seed % 2 == 0), simulated(options.simulated), pace(simulated ? 1 : 0.25) {
  ServerSettings& settings = game.settings;
  settings.seed = seed;
  // Leave room for the players of crashed clients, which stay until they time out.
  settings.max_players =
      std::clamp(2 * *options.clients + 16, settings.max_players, std::max(settings.max_players, limits::kMaxPlayers));
  start_near_wraps(settings, random);
  if (strict) {
    settings.history = 60;
    settings.budget_bytes_per_second = 0;
    settings.congestion_control = false;
    settings.far_distance = 0;
    settings.timeout = 30;
    settings.resume_grace.reset();
  } else if (simulated) {
    choose_tight_limits(settings, random);
  } else {
    // The end of a run waits for the last crashed client to be dropped.
    settings.timeout = std::min(settings.timeout, 10.0);
    settings.resume_grace = std::min(settings.resume_grace.value_or(settings.timeout), 20.0);
  }
  if (simulated && options.workload) choose_view(game, random);
  perfect_link = simulated && settings.budget_bytes_per_second == 0 && *options.clients > 1;
  workload = {.operations_per_tick = 2 + random.below(14),
              .rebuilds = !strict,
              .matches = !simulated || random.chance(0.5),
              .disruption_rate = simulated ? 1 : 0.1};
}

LinkFaults SeedPlan::bad_link(Random& random) const {
  using std::chrono::milliseconds;
  return {.delay = milliseconds(random.below(120)),
          .jitter = milliseconds(random.below(80)),
          .loss = random.unit() * (strict ? 0.25 : 0.5),
          .duplication = random.unit() * 0.2,
          .reordering = random.unit() * 0.2,
          .reorder_delay = milliseconds(random.below(strict ? 200 : 1500)),
          .bytes_per_second = simulated && !strict && random.chance(0.1) ? 4000 + random.below(20'000) : 0,
          .mtu = !strict && random.chance(0.25) ? 576 + random.below(600) : 0};
}

}  // namespace tidepool::testing
