// Init states on the server: what counts as the arrival of data, and when coordinators get their turn.
#include "common/init/machine.hpp"
#include "server/world/modules.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace detail {
namespace {

class InitSystem final : public System, private InitHost {
 public:
  explicit InitSystem(WorldState& world) : world_(world) {}

  [[nodiscard]] InitStates& front() { return machine_.front(); }

  void on_activated(Life& actor) override { machine_.began(actor.id, actor.pool->archetype().id); }
  void on_deactivated(Life& actor) override { machine_.ended(actor.id); }

  /// Handlers and listeners write data too, which may open more gates. What the last round writes waits a tick.
  void after_timers() override {
    note_changes();
    for (int round = 0; round < kMaxRounds && machine_.run(); ++round) {
      world_.notify();
      note_changes();
    }
  }

 private:
  static constexpr int kMaxRounds = 8;

  void note_changes() {
    if (machine_.roster().empty()) return;
    for (const Life* life : world_.changed()) {
      // Moving is no news to a gate.
      if ((life->dirty & ~(dirt::kMoved | dirt::kTurned | dirt::kVelocity)) == 0) continue;
      const Life& holder = life->pool->archetype().role == Role::item ? *life->parent : *life;
      if (holder.pool->archetype().role == Role::player) {
        machine_.changed(PlayerId(holder.id.bits()));
      } else {
        machine_.changed(holder.id);
      }
    }
  }

  [[nodiscard]] std::optional<Facts> facts_of(ActorId actor) const override {
    const Life* life = world_.find_actor(actor);
    return life != nullptr ? std::optional(Facts{life->pool->archetype().id, life->owner}) : std::nullopt;
  }

  [[nodiscard]] Result<std::vector<ActorId>> actors_of(PoolId pool) const override {
    if (const auto known = world_.front().pool_stats(pool); !known) return known.error();
    std::vector<ActorId> actors;
    for (const Actor actor : world_.front().actors(pool)) actors.push_back(actor.id());
    return actors;
  }

  WorldState& world_;
  InitMachine machine_{*this};
};

}  // namespace

void install_init_states(WorldState& world) {
  world.install(SystemSlot::init_states, std::make_unique<InitSystem>(world));
}

}  // namespace detail

InitStates& World::init_states() { return state_.system<detail::InitSystem>(detail::SystemSlot::init_states).front(); }

}  // namespace tidepool
