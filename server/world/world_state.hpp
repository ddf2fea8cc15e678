// The world behind its public fronts: its pools, the beginning and end of each life, and the order of a tick.
#pragma once

#include <mutex>

#include "common/base/listeners.hpp"
#include "server/world/actor_pool.hpp"
#include "server/world/timers.hpp"
#include "tidepool/game_config.hpp"
#include "tidepool/rules.hpp"

namespace tidepool::detail {

class WorldState {
 public:
  struct Departure {
    PlayerId player;
    Disconnect why;
  };

  WorldState(std::unique_ptr<Catalog> catalog, const ServerSettings& settings, Rules& rules);

  [[nodiscard]] World& front() { return front_; }
  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] Tick tick() const { return tick_; }
  /// Rounded up, and at least one.
  [[nodiscard]] Tick to_ticks(double seconds) const;
  [[nodiscard]] Random& random() { return random_; }
  [[nodiscard]] WorldStats& stats() { return stats_; }
  [[nodiscard]] Timers& timers() { return timers_; }
  [[nodiscard]] Life& own_life() { return *pools_[kWorldPoolNumber]->oldest(); }
  [[nodiscard]] ActorPool& players() { return *pools_[kPlayerPoolNumber]; }

  /// Each gives null if there is none.
  [[nodiscard]] ActorPool* find_pool(PoolId id) const;
  [[nodiscard]] Life* find_actor(ActorId id) const {
    const std::uint32_t number = id.pool_number();
    return number >= kFirstActorPoolNumber && number < pools_.size() ? pools_[number]->find(id) : nullptr;
  }
  [[nodiscard]] Life* find_player(PlayerId id) const { return pools_[kPlayerPoolNumber]->find(ActorId(id.bits())); }

  Result<Life*> activate(ActorPool& pool, const ActivateOptions& options);
  /// `life` must be an active actor.
  void deactivate(Life& life, Cause cause);
  void set_lifespan(Life& life, double seconds);
  Result<TimerId> after(double seconds, Life* life, std::function<void()> callback);
  void clear(ActorPool& pool);
  Result<void> rebuild_pools(std::span<const PoolDesc> pools);

  Result<void> room_for_player();
  Result<Life*> add_player(const std::string& name, Bytes payload);
  /// The rules hear of it with the next notifications, and then the player is gone.
  void remove_player(Life& player, Disconnect why);

  void mark(Life& life, Dirt what) {
    if (life.dirty == 0) changed_.push_back(&life);
    life.dirty |= what;
  }
  /// Has the world move it by its velocity, for as long as it has one.
  void keep_moving(Life& life);

  [[nodiscard]] Listeners<Actor>& activation_listeners() { return activation_listeners_; }
  [[nodiscard]] Listeners<Actor>& deactivation_listeners() { return deactivation_listeners_; }
  Result<void> post(std::function<void(World&)> work);

  /// Calls observers and rules until nothing is queued.
  void notify();
  /// Everything in a tick between receiving and replicating.
  void run_tick();
  /// The lives that changed in this tick, each once. Those that ended can be read until `finish_tick`.
  [[nodiscard]] std::span<Life* const> changed() const { return changed_; }
  /// The players that have left, for whoever holds their connections to take.
  [[nodiscard]] std::vector<Departure>& departures() { return departures_; }
  void finish_tick();

 private:
  enum class News : std::uint8_t { activated, deactivated, joined, leaving };
  struct Notice {
    News news = News::activated;
    Life* life = nullptr;
  };
  struct Mover {
    Life* life;
    ActorId id;
  };

  void add_pools();
  void warm(ActorPool& pool);
  Life& begin_life(ActorPool& pool);
  void end_life(Life& life, Cause cause);
  void finish_leaving(Life& player);
  void run_posted();
  void move_movers();

  std::unique_ptr<Catalog> catalog_;
  ServerSettings settings_;
  Rules& rules_;
  World front_{*this};
  Tick tick_;
  Random random_;
  WorldStats stats_;
  std::vector<std::unique_ptr<ActorPool>> pools_;
  std::vector<Life*> changed_, changed_before_;
  std::vector<Mover> movers_;
  Ring<Notice> notices_;
  std::vector<Departure> departures_;
  Timers timers_;
  Listeners<Actor> activation_listeners_;
  Listeners<Actor> deactivation_listeners_;
  std::mutex posted_mutex_;
  std::vector<std::function<void(World&)>> posted_;
};

inline WorldState& world_of(const Life& life) { return life.pool->world(); }

}  // namespace tidepool::detail
