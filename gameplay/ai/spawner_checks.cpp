#include "gameplay/ai/spawner_checks.hpp"

#include <algorithm>

#include "common/base/checks.hpp"
#include "common/base/text.hpp"
#include "gameplay/ai/faults.hpp"
#include "gameplay/ai/spawn_site.hpp"

namespace tidepool::detail {
namespace {

/// What is wrong, if anything.
using SpawnerFlaw = std::optional<std::string>;

struct SpawnerLimit {
  const char* name;
  double value, low, high;
};

SpawnerFlaw check_spawner_limits(std::initializer_list<SpawnerLimit> all) {
  for (const auto& [name, value, low, high] : all) {
    if (const auto error = within(name, value, low, high)) return error->message;
  }
  return {};
}

SpawnerFlaw check_spawn_place(const SpawnerDesc& spawner, const Bounds& bounds) {
  const auto outside = [&](Vec3 point) { return clamp_to(point, bounds) != point; };
  if (std::ranges::any_of(spawner.points, outside))
    return "at lies beyond the world, expected a place within its bounds";
  if (!spawner.area) return {};
  if (!spawner.points.empty() || spawner.radius != 0) return "it has area with at or radius, expected one or the other";
  const auto& [low, high] = *spawner.area;
  if (outside(low) || outside(high)) return "area reaches beyond the world, expected a box within its bounds";
  if (low.x > high.x || low.y > high.y || low.z > high.z) return "area has a min above its max, expected none";
  return {};
}

SpawnerFlaw check_spawner_keys(const SpawnerDesc& spawner, const Manifest& manifest) {
  if (const auto flaw = check_name(spawner.name)) return flaw->message;
  if (auto flaw = check_spawner_limits({
          {"radius", spawner.radius, 0, 1e9},
          {"yaw", spawner.yaw, -1e9, 1e9},
          {"delay", spawner.delay, 0, limits::kMaxSeconds},
          {"respawn_delay", spawner.respawn_delay, 0, limits::kMaxSeconds},
          {"wave_delay", spawner.wave_delay, 0, limits::kMaxSeconds},
          {"growth", spawner.growth, 1, limits::kMaxSpawnScale},
          {"the count of points", static_cast<double>(spawner.points.size()), 0, limits::kMaxAiListItems},
          {"the count of waves", static_cast<double>(spawner.waves.size()), 0, limits::kMaxAiListItems},
      })) {
    return flaw;
  }
  if (!spawner.loop && spawner.waves.size() < 2 && (spawner.wave_delay != 0 || spawner.growth != 1)) {
    return "wave_delay and growth need a second wave, expected waves or loop = true beside them";
  }
  return check_spawn_place(spawner, manifest.bounds);
}

/// A spawner is often named after its pool.
std::string no_pool(const SpawnerDesc& spawner, const Manifest& manifest) {
  const WordList names = names_of(manifest.pools);
  return "it names no pool" + suggestion(spawner.name, names) +
         ", expected one such as pool = " + quote(names.empty() ? "Enemy" : names.front());
}

SpawnerFlaw check_wave(const SpawnerDesc& spawner, const WavePlan& wave, bool last, const Manifest& manifest) {
  if (wave.pool.empty()) return no_pool(spawner, manifest);
  if (manifest.find_pool(wave.pool) == nullptr) return unknown_pool(wave.pool, manifest);
  if (!wave.total && (!last || spawner.loop)) return "a wave with no total never ends, expected one such as total = 10";
  if (spawner.respawn_delay > 0 && !wave.max_alive) return "respawn_delay needs max_alive, such as max_alive = 5";
  return check_spawner_limits(
      {{"interval", wave.interval, 0, limits::kMaxSeconds},
       {"batch", static_cast<double>(wave.batch), 1, limits::kMaxSpawnBatch},
       {"max_alive", static_cast<double>(wave.max_alive.value_or(1)), 1, limits::kMaxSpawnCount},
       {"total", static_cast<double>(wave.total.value_or(1)), 1, limits::kMaxSpawnCount}});
}

Result<void> check_spawner(const SpawnerDesc& spawner, const Manifest& manifest) {
  const std::string title = "spawner " + quote(spawner.name);
  if (!spawner.pool.empty() && manifest.find_pool(spawner.pool) == nullptr) {
    return fault_at(spawner.pool_origin, title, unknown_pool(spawner.pool, manifest));
  }
  if (const auto flaw = check_spawner_keys(spawner, manifest)) return fault_at(spawner.origin, title, *flaw);
  const std::vector<WavePlan> waves = plan_waves(spawner);
  for (std::size_t i = 0; i < waves.size(); ++i) {
    const auto flaw = check_wave(spawner, waves[i], i + 1 == waves.size(), manifest);
    if (!flaw) continue;
    if (spawner.waves.empty()) return fault_at(spawner.origin, title, *flaw);
    return fault_at(spawner.waves[i].origin, "wave " + std::to_string(i + 1) + " of " + title, *flaw);
  }
  return {};
}

SpawnerFlaw check_spawner_levels(const SpawnerDesc& spawner, const std::vector<LevelConfig>& levels) {
  for (const std::string& name : spawner.levels) {
    if (std::ranges::count(levels, name, &LevelConfig::name) == 0) return unknown_name("level", name, names_of(levels));
  }
  for (const LevelConfig& level : levels) {
    if (!runs_in(spawner, level.name)) continue;
    const SpawnSite site(spawner, Terrain(&level));
    if (!site.flaw()) continue;
    const bool may_narrow = spawner.levels.empty() && levels.size() > 1;
    return "in level " + quote(level.name) + ", " + *site.flaw() +
           (may_narrow ? "; or say which levels it runs in, with levels = [...]" : "");
  }
  return {};
}

}  // namespace

Result<void> check_spacings(const GameConfig& game) {
  const auto& all = game.ai.pool_spacings;
  for (const PoolSpacing& given : all) {
    const auto fault = [&](const std::string& why) { return fault_at(given.origin, "pool " + quote(given.pool), why); };
    const PoolDesc* pool = game.manifest.find_pool(given.pool);
    if (pool == nullptr) return fault(unknown_pool(given.pool, game.manifest));
    if (pool->kind != PoolKind::ai) return fault(R"(spacing needs kind = "ai")");
    if (const auto error = within("spacing", given.spacing, 0, limits::kMaxAiSpacing)) return fault(error->message);
    if (std::ranges::count(all, given.pool, &PoolSpacing::pool) > 1) return fault("it is given two spacings");
  }
  return {};
}

Result<void> check_spawners(const GameConfig& game) {
  const auto& all = game.ai.spawners;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto fault = [&](const std::string& why) {
      return fault_at(all[i].origin, "spawner " + quote(all[i].name), why);
    };
    if (i == limits::kMaxSpawners) return fault("too many spawners, expected at most " + number(limits::kMaxSpawners));
    if (&*std::ranges::find(all, all[i].name, &SpawnerDesc::name) != &all[i]) return fault("it is declared twice");
    if (auto sound = check_spawner(all[i], game.manifest); !sound) return sound;
    if (const auto flaw = check_spawner_levels(all[i], game.levels)) return fault(*flaw);
  }
  return {};
}

}  // namespace tidepool::detail
