// Runs the spawners, and knows which actor is whose.
#pragma once

#include <list>

#include "gameplay/ai/spawner.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

class SpawnerSystem : public System {
 public:
  enum class WaveNews : std::uint8_t { started, cleared };

  SpawnerSystem(WorldState& world, const std::vector<SpawnerDesc>& descs) : world_(world) { declare(descs, {}); }
  static SpawnerSystem& of(const WorldState& world) { return world.system<SpawnerSystem>(SystemSlot::spawners); }

  /// Between ticks: these are the spawners from now on. One that is there already goes on as it is, unless it is
  /// `changed`. The actors of one that goes live on.
  void declare(const std::vector<SpawnerDesc>& descs, std::span<const std::string> changed);

  [[nodiscard]] Spawners& front() { return front_; }
  [[nodiscard]] WorldState& world() const { return world_; }
  [[nodiscard]] std::list<Spawner>& all() { return spawners_; }
  /// Null if no spawner made it. It must be an active actor.
  [[nodiscard]] Spawner* maker_of(const Entity& entity) const;
  void despawn(const Spawner& spawner);

  Subscription listen(WaveNews news, std::function<void(const WaveEvent&)> callback) {
    return wave_listeners_.add(static_cast<std::uint64_t>(news), std::move(callback));
  }
  Subscription listen(std::function<void(const SpawnEvent&)> callback) {
    return spawn_listeners_.add(0, std::move(callback));
  }

  void after_rules() override;
  void on_deactivated(Entity& actor) override;
  void on_match_end() override;

 private:
  void hand_over(const Spawner& former, Spawner* next);
  void tell(WaveNews news, const Spawner& spawner);
  /// False if the pool refuses.
  bool spawn_one(Spawner& spawner);

  WorldState& world_;
  Spawners front_{*this};
  std::list<Spawner> spawners_;
  std::vector<std::vector<Spawner*>> makers_;  ///< By pool number, then row. Null but for active actors.
  Listeners<WaveEvent> wave_listeners_;
  Listeners<SpawnEvent> spawn_listeners_;
};

}  // namespace tidepool::detail
