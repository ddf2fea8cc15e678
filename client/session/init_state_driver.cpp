// Init states on a client: what counts as the arrival of data, and when coordinators get their turn.
#include "client/session/init_state_driver.hpp"

#include "client/session/client_session.hpp"
#include "common/init/machine.hpp"

namespace tidepool::detail {

struct InitStateDriver::State final : InitHost {
  explicit State(ClientSession& owner) : session(owner) {}

  [[nodiscard]] std::optional<Facts> facts_of(ActorId actor) const override {
    const Mirror* mirror = session.mirror();
    const MirrorEntity* entity = mirror != nullptr ? mirror->entities().find(actor) : nullptr;
    if (entity == nullptr || !entity->active() || !entity->archetype->is_actor()) return {};
    return Facts{entity->archetype->id, ActorView(entity).owner()};
  }

  /// A pool that the manifest lacks may come with the next one.
  [[nodiscard]] Result<std::vector<ActorId>> actors_of(PoolId pool) const override {
    std::vector<ActorId> actors;
    Mirror* mirror = session.mirror();
    if (const Archetype* archetype = mirror != nullptr ? mirror->catalog().find_actor_pool(pool) : nullptr) {
      for (const ActorView& actor : mirror->event_emitter().actors(*archetype)) actors.push_back(actor.id());
    }
    return actors;
  }

  ClientSession& session;
  InitMachine machine{*this};
};

InitStateDriver::InitStateDriver(ClientSession& session) : state_(std::make_unique<State>(session)) {}
InitStateDriver::~InitStateDriver() = default;

InitStates& InitStateDriver::init_states() { return state_->machine.front(); }

void InitStateDriver::before_event(const Event& event) {
  InitMachine& machine = state_->machine;
  if (event.kind == EventKind::activate) {
    machine.began(event.actor.id(), event.actor.pool());
  } else if (event.kind == EventKind::remove) {
    machine.ended(event.actor.id());
  } else if (event.player.id()) {
    machine.changed(event.player.id());
    // The pawn's own owner field may be behind.
    machine.changed(event.player.get(kPlayerPawn));
  } else {
    machine.changed(event.actor.id());
  }
}

void InitStateDriver::after_poll() { state_->machine.run(); }

}  // namespace tidepool::detail
