// `[spawners.NAME]`. Its pools are checked once the rules have declared theirs.
#include "gameplay/formats/sections.hpp"

namespace tidepool::detail {

std::vector<WavePlan> plan_waves(const SpawnerDesc& spawner) {
  std::vector<WavePlan> plans;
  for (const WaveDesc& wave : spawner.waves.empty() ? std::vector<WaveDesc>(1) : spawner.waves) {
    plans.push_back({.pool = wave.pool.value_or(spawner.pool),
                     .interval = wave.interval.value_or(spawner.interval),
                     .batch = wave.batch.value_or(spawner.batch),
                     .max_alive = wave.max_alive ? wave.max_alive : spawner.max_alive,
                     .total = wave.total ? wave.total : spawner.total});
  }
  return plans;
}

namespace {

double read_spawn_seconds(const Setting& given) { return given.real(0, limits::kMaxSeconds); }

/// The keys that a spawner and a wave both have.
WaveDesc read_wave_keys(const Setting& table) {
  WaveDesc wave{.origin = table.key_place.text()};
  if (const auto* pool = table.find("pool")) wave.pool = pool->text();
  if (const auto* interval = table.find("interval")) wave.interval = read_spawn_seconds(*interval);
  if (const auto* batch = table.find("batch")) wave.batch = batch->count(1, limits::kMaxSpawnBatch);
  if (const auto* most = table.find("max_alive")) wave.max_alive = most->count(1, limits::kMaxSpawnCount);
  if (const auto* total = table.find("total")) wave.total = total->count(1, limits::kMaxSpawnCount);
  return wave;
}

std::vector<WaveDesc> read_waves(const Setting& given) {
  if (!std::holds_alternative<Setting::Shape>(given.value)) {
    return std::vector(given.count(1, limits::kMaxAiListItems), WaveDesc{.origin = given.key_place.text()});
  }
  constexpr std::string_view kRight = "a count, or a list such as [{ total = 5 }, { total = 10 }]";
  if (given.items(kRight).empty()) given.refuse_value(kRight);
  given.limit(limits::kMaxAiListItems, "waves");
  std::vector<WaveDesc> waves;
  for (const Setting& item : given.children) {
    item.allow({"pool", "interval", "batch", "max_alive", "total"});
    waves.push_back(read_wave_keys(item));
  }
  return waves;
}

void read_spawn_place(const Setting& section, SpawnerDesc& spawner) {
  if (const auto* at = section.find("at")) {
    const auto items = at->items("a point, such as [1, 0, 0], or a list of points");
    at->limit(limits::kMaxAiListItems, "points");
    const bool several = !items.empty() && items.front().is(Setting::Shape::list);
    for (const Setting& point : several ? items : std::span(at, 1)) spawner.points.push_back(point.vector());
  }
  if (const auto* area = section.find("area")) {
    area->allow({"min", "max"});
    spawner.area = {area->require("min", "[-10, -10, 0]").vector(), area->require("max", "[10, 10, 0]").vector()};
  }
  if (const auto* radius = section.find("radius")) spawner.radius = static_cast<float>(radius->real(0, 1e9));
  if (const auto* yaw = section.find("yaw")) spawner.yaw = yaw->single();
  if (const auto* stands = section.find("on_navmesh")) spawner.on_navmesh = stands->flag();
  if (const auto* levels = section.find("levels")) {
    spawner.levels = levels->texts();
    if (spawner.levels.empty()) levels->refuse_value("the names of one or more levels");
  }
}

SpawnerDesc read_spawner(const Setting& section) {
  section.allow({"pool", "at", "area", "radius", "yaw", "team", "delay", "interval", "batch", "max_alive", "total",
                 "respawn_delay", "waves", "wave_delay", "loop", "growth", "auto_start", "levels", "on_navmesh"});
  const WaveDesc own = read_wave_keys(section);
  SpawnerDesc spawner{.name = section.key, .max_alive = own.max_alive, .total = own.total, .origin = own.origin};
  spawner.pool = own.pool.value_or("");
  spawner.interval = own.interval.value_or(spawner.interval);
  spawner.batch = own.batch.value_or(spawner.batch);
  read_spawn_place(section, spawner);
  if (const auto* pool = section.find("pool")) spawner.pool_origin = pool->place.text();
  if (const auto* team = section.find("team")) spawner.team = static_cast<std::uint8_t>(team->count(0, 255));
  if (const auto* delay = section.find("delay")) spawner.delay = read_spawn_seconds(*delay);
  if (const auto* delay = section.find("respawn_delay")) spawner.respawn_delay = read_spawn_seconds(*delay);
  if (const auto* waves = section.find("waves")) spawner.waves = read_waves(*waves);
  if (const auto* delay = section.find("wave_delay")) spawner.wave_delay = read_spawn_seconds(*delay);
  if (const auto* loop = section.find("loop")) spawner.loop = loop->flag();
  if (const auto* growth = section.find("growth")) spawner.growth = growth->real(1, limits::kMaxSpawnScale);
  if (const auto* starts = section.find("auto_start")) spawner.auto_start = starts->flag();
  return spawner;
}

}  // namespace

std::vector<SpawnerDesc> read_spawner_section(const Setting& section) {
  std::vector<SpawnerDesc> spawners;
  section.limit(limits::kMaxSpawners, "spawners");
  for (const Setting& entry : section.entries()) spawners.push_back(read_spawner(entry));
  return spawners;
}

}  // namespace tidepool::detail
