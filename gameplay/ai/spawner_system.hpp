// Runs the spawners, and tracks which spawner made each actor.
#pragma once

#include <list>

#include "gameplay/ai/spawner.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class SpawnerSystem : public WorldSystem {
 public:
  enum class WaveEventKind : std::uint8_t { started, cleared };

  SpawnerSystem(WorldState& world, const std::vector<SpawnerDesc>& descs) : world_(world) { declare(descs, {}); }
  static SpawnerSystem& of(const WorldState& world) { return world.system<SpawnerSystem>(); }

  /// Replaces the spawners; call it between ticks. An existing one keeps its state unless it is in `changed`. The
  /// actors of a removed spawner stay active.
  void declare(const std::vector<SpawnerDesc>& descs, std::span<const std::string> changed);

  [[nodiscard]] Spawners& api() { return api_; }
  [[nodiscard]] WorldState& world() const { return world_; }
  [[nodiscard]] std::list<Spawner>& all() { return spawners_; }
  /// Null if no spawner made it. It must be an active actor.
  [[nodiscard]] Spawner* maker_of(const Entity& entity) const;
  void despawn(const Spawner& spawner);

  Subscription listen(WaveEventKind kind, std::function<void(const WaveEvent&)> callback) {
    return wave_listeners_.add(static_cast<std::uint64_t>(kind), std::move(callback));
  }
  Subscription listen(std::function<void(const SpawnEvent&)> callback) {
    return spawn_listeners_.add(0, std::move(callback));
  }

  void after_rules() override;
  void on_deactivated(Entity& actor) override;
  void on_match_end() override;

 private:
  void hand_over(const Spawner& former, Spawner* next);
  void notify(WaveEventKind kind, const Spawner& spawner);
  /// Returns false if the pool refuses the activation.
  bool spawn_one(Spawner& spawner);

  WorldState& world_;
  Spawners api_{*this};
  std::list<Spawner> spawners_;
  std::vector<std::vector<Spawner*>> makers_;  ///< By pool number, then row. Null for inactive actors.
  Listeners<WaveEvent> wave_listeners_;
  Listeners<SpawnEvent> spawn_listeners_;
};

}  // namespace tidepool::detail
