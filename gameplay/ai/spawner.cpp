#include "gameplay/ai/spawner.hpp"

#include "tidepool/levels.hpp"

namespace tidepool::detail {

Spawner::Spawner(SpawnerDesc desc, World& world) : desc_(std::move(desc)), waves_(plan_waves(desc_)), world_(world) {
  constexpr std::size_t kUsualRespawns = 64;
  if (desc_.respawn_delay > 0) respawns_.reserve(kUsualRespawns);
  for (std::size_t i = 0; i < world.levels().names().size(); ++i) {
    const LevelConfig& level = world.levels().at(i);
    sites_.emplace_back(desc_, Terrain(runs_in(desc_, level.name) ? &level : nullptr));
  }
  if (sites_.empty()) sites_.emplace_back(desc_, Terrain(nullptr));
  begin_match();
}

void Spawner::begin_match() {
  const std::span<const std::string> names = world_.levels().names();
  level_ = static_cast<std::size_t>(std::ranges::find(names, world_.levels().name()) - names.begin());
  in_its_level_ = runs_in(desc_, world_.levels().name());
  restart();
  running_ = desc_.auto_start && in_its_level_;
  held_ = false;
  scale_ = 1;
  respawns_.clear();
}

void Spawner::take_over(const Spawner& former) {
  alive_ = former.alive_;
  held_ = former.held_;
  scale_ = former.scale_;
  if (former.in_its_level_ && former.desc_.auto_start == desc_.auto_start) set_running(former.running_);
}

Tick Spawner::ticks(double seconds) const { return seconds > 0 ? world_.from_now(seconds).tick - world_.tick() : 0; }

std::uint32_t Spawner::scaled(std::uint32_t count) const {
  const double factor = scale_ * grown_;
  // The epsilon keeps 10 times 1.1 from rounding up to 12, even if 1.1 was a float.
  return static_cast<std::uint32_t>(std::min<double>(std::ceil(count * factor * (1 - 1e-7)), limits::kMaxSpawnCount));
}

std::optional<std::uint32_t> Spawner::remaining() const {
  if (stage_ != Stage::in_wave) return 0;
  if (!plan().total) return {};
  const std::uint32_t total = scaled(*plan().total);
  return spawned_ < total ? static_cast<std::uint32_t>(total - spawned_) : 0;
}

SpawnerState Spawner::state() const {
  SpawnerState state{.running = running_,
                     .wave = wave_,
                     .alive = alive_,
                     .spawned = spawned_,
                     .remaining = remaining(),
                     .scale = held_ ? 0 : scale_,
                     .pool_full = pool_full_};
  if (stage_ == Stage::waiting) {
    state.next_wave_in = static_cast<double>(wait_) / world_.manifest().tick_rate;
  } else if (stage_ == Stage::finished) {
    state.phase = SpawnerPhase::finished;
  } else {
    state.phase = state.remaining == 0U ? SpawnerPhase::clearing : SpawnerPhase::spawning;
  }
  return state;
}

void Spawner::set_scale(double scale) {
  held_ = scale == 0;
  if (!held_) scale_ = scale;
}

void Spawner::restart() {
  set_running(true);
  pool_full_ = false;
  stage_ = Stage::waiting;
  grown_ = 1;
  wait_ = ticks(desc_.delay);
  wave_ = 0;
  spawned_ = 0;
  next_point_ = 0;
}

bool Spawner::clear_wave() {
  if (stage_ != Stage::in_wave || alive_ > 0 || remaining() != 0U) return false;
  stage_ = wave().last ? Stage::finished : Stage::waiting;
  wait_ = ticks(desc_.wave_delay);
  return true;
}

bool Spawner::start_wave() {
  if (stage_ != Stage::waiting || !going() || wait_ > 0) return false;
  stage_ = Stage::in_wave;
  if (++wave_ > 1) grown_ = std::min<double>(grown_ * desc_.growth, limits::kMaxSpawnCount);
  spawned_ = 0;
  respawns_.clear();
  return true;
}

std::uint32_t Spawner::due_batch() {
  while (!respawns_.empty() && respawns_.front() <= world_.tick()) respawns_.pop_front();
  return wait_ == 0 && has_room() ? std::min(scaled(plan().batch), limits::kMaxSpawnBatch) : 0;
}

bool Spawner::has_room() const {
  if (!going() || remaining() == 0U) return false;
  return !plan().max_alive || alive_ + respawns_.size() < scaled(*plan().max_alive);
}

Transform Spawner::next_place(const Shape& shape) {
  const Vec3 position = sites_[level_].position(next_point_++, shape, world_.random());
  return {.position = clamp_to(position, world_.manifest().bounds), .rotation = Quat::from_yaw(desc_.yaw)};
}

void Spawner::count_spawned() {
  ++alive_;
  ++spawned_;
  // The interval runs from the last actor that was spawned, so a batch that finds no room stays due.
  wait_ = ticks(plan().interval);
}

void Spawner::count_gone(Cause cause) {
  --alive_;
  // Actors that the rules cleared were not defeated, so they start no respawn delay.
  if (desc_.respawn_delay > 0 && cause != Cause::cleared)
    respawns_.push_back(world_.tick() + ticks(desc_.respawn_delay));
}

void Spawner::finish_tick() {
  if (going() && wait_ > 0) --wait_;
}

}  // namespace tidepool::detail
