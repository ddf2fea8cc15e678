#include "gameplay/ai/spawner_system.hpp"

#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

void SpawnerSystem::declare(const std::vector<SpawnerDesc>& descs, std::span<const std::string> changed) {
  std::list<Spawner> former = std::exchange(spawners_, {});
  makers_.resize(world_.catalog().pool_count());
  for (const SpawnerDesc& desc : descs) {
    const auto same = std::ranges::find(former, desc.name, [](const Spawner& one) { return one.desc().name; });
    if (same != former.end() && std::ranges::count(changed, desc.name) == 0) {
      spawners_.splice(spawners_.end(), former, same);
      continue;
    }
    Spawner& made = spawners_.emplace_back(desc, world_);
    for (const WavePlan& wave : made.waves()) {
      const Archetype& pool = world_.find_pool(PoolId(wave.pool))->archetype();
      std::vector<Spawner*>& makers = makers_[pool.number];
      makers.resize(std::max<std::size_t>(makers.size(), world_.catalog().desc(pool).size));
    }
    if (same == former.end()) continue;
    made.take_over(*same);
    hand_over(*same, &made);
    former.erase(same);
  }
  for (const Spawner& gone : former) hand_over(gone, nullptr);
}

void SpawnerSystem::hand_over(const Spawner& former, Spawner* next) {
  if (former.state().alive == 0) return;
  for (std::vector<Spawner*>& makers : makers_) std::ranges::replace(makers, &former, next);
}

void SpawnerSystem::on_match_end() {
  for (Spawner& spawner : spawners_) spawner.begin_match();
}

Spawner* SpawnerSystem::maker_of(const Entity& entity) const {
  const std::uint32_t number = entity.id.pool_number();
  return number < makers_.size() && entity.row < makers_[number].size() ? makers_[number][entity.row] : nullptr;
}

void SpawnerSystem::on_deactivated(Entity& actor) {
  Spawner* maker = maker_of(actor);
  if (maker == nullptr) return;
  makers_[actor.id.pool_number()][actor.row] = nullptr;
  maker->count_gone(actor.cause);
}

/// Searches every pool, since after a reload a spawner may have actors in pools that its waves do not name.
void SpawnerSystem::despawn(const Spawner& spawner) {
  for (std::size_t number = 0; number < makers_.size() && spawner.state().alive > 0; ++number) {
    if (makers_[number].empty()) continue;
    for (const Actor actor : world_.pool(world_.catalog().pool(number)).range<Actor>()) {
      if (maker_of(*Internals::entity(actor)) == &spawner) actor.deactivate(Cause::cleared);
    }
  }
}

void SpawnerSystem::notify(WaveEventKind kind, const Spawner& spawner) {
  wave_listeners_.call(static_cast<std::uint64_t>(kind), spawner.wave());
}

/// Each step is taken at most once a tick, so no callback can keep a tick from ending.
void SpawnerSystem::after_rules() {
  for (Spawner& spawner : spawners_) {
    if (spawner.clear_wave()) notify(WaveEventKind::cleared, spawner);
    if (spawner.start_wave()) notify(WaveEventKind::started, spawner);
    for (std::uint32_t left = spawner.due_batch(); left > 0 && spawner.has_room(); --left) {
      const bool spawned = spawn_one(spawner);
      spawner.set_pool_full(!spawned);
      if (!spawned) break;
    }
    spawner.finish_tick();
  }
}

bool SpawnerSystem::spawn_one(Spawner& spawner) {
  ActorPool& pool = *world_.find_pool(PoolId(spawner.plan().pool));
  if (!claim_room(pool)) return false;
  const Shape& shape = world_.catalog().desc(pool.archetype()).shape;
  const auto activated = world_.activate(pool, {.transform = spawner.next_place(shape)});
  if (!activated) return false;
  Entity& entity = **activated;
  std::vector<Spawner*>& makers = makers_[pool.archetype().number];
  if (entity.row >= makers.size()) makers.resize(entity.row + 1);
  makers[entity.row] = &spawner;
  spawner.count_spawned();
  const Actor actor(entity);
  actor.set_team(spawner.desc().team);
  spawn_listeners_.call(0, {spawner.desc().name, spawner.wave().wave, actor});
  return true;
}

}  // namespace tidepool::detail
