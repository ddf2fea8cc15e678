#include "tidepool/agent.hpp"

#include "gameplay/ai/ai_system.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/combat.hpp"

namespace tidepool {
namespace {

detail::Steering& steering_of(const detail::AiState& mind) {
  return detail::AiSystem::of(detail::world_of(*mind.entity)).steering();
}

}  // namespace

Actor Agent::actor() const { return {*mind_.entity, mind_.id}; }

Blackboard Agent::blackboard() const { return {mind_, mind_.id}; }

Vec3 Agent::home() const { return mind_.home; }

std::optional<Actor> Agent::target() const {
  const std::optional<ActorId> id = blackboard().get(kTarget);
  return id && world_.combat().alive(*id) ? world_.find(*id) : std::nullopt;
}

Tick Agent::tick_after(double seconds) const {
  const detail::WorldState& world = detail::world_of(*mind_.entity);
  return world.tick() + (seconds > 0 ? world.to_ticks(seconds) : 0);
}

Status Agent::move_to(Vec3 goal, const MoveToOptions& options) { return steering_of(mind_).plan(mind_, goal, options); }

bool Agent::sees(Vec3 point) const { return steering_of(mind_).sees(mind_, point); }

bool Agent::can_reach(Vec3 point, float reach) const { return steering_of(mind_).can_reach(mind_, point, reach); }

void Agent::face(Vec3 point) const {
  const Vec3 way = flat(point - actor().position());
  if (way != Vec3{}) actor().set_rotation(facing(way));
}

}  // namespace tidepool
