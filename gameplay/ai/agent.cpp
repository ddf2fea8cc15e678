#include "tidepool/agent.hpp"

#include "gameplay/ai/ai_system.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"

namespace tidepool {
namespace {

detail::Steering& steering_of(const detail::AiState& ai) {
  return detail::AiSystem::of(detail::world_of(*ai.entity)).steering();
}

}  // namespace

Actor Agent::actor() const { return {*ai_.entity, ai_.id}; }

Blackboard Agent::blackboard() const { return {ai_, ai_.id}; }

Vec3 Agent::home() const { return ai_.home; }

std::optional<Actor> Agent::target() const {
  const std::optional<ActorId> id = blackboard().get(kTarget);
  return id && world_.combat().alive(*id) ? world_.find(*id) : std::nullopt;
}

Tick Agent::tick_after(double seconds) const {
  const detail::WorldState& world = detail::world_of(*ai_.entity);
  return world.tick() + (seconds > 0 ? world.to_ticks(seconds) : 0);
}

Status Agent::move_to(Vec3 goal, const MoveToOptions& options) { return steering_of(ai_).plan(ai_, goal, options); }

bool Agent::sees(Vec3 point) const { return steering_of(ai_).sees(ai_, point); }

bool Agent::can_reach(Vec3 point, float reach) const { return steering_of(ai_).can_reach(ai_, point, reach); }

void Agent::face(Vec3 point) const {
  const Vec3 way = flat(point - actor().position());
  if (way != Vec3{}) actor().set_rotation(facing(way));
}

}  // namespace tidepool
