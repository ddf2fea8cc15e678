#include "tidepool/actor.hpp"

#include "server/world/placement.hpp"
#include "server/world/players.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace {

using detail::Life;
using detail::world_of;

/// What a view reads once its life's tick is over.
const Life& or_blank(const Life* life) {
  static const Life blank;
  return life != nullptr ? *life : blank;
}

Error stale() { return {ErrorCode::stale_id, "that life of the actor is over"}; }

/// Takes `player` off both lists, and puts it on `list` if that is not null.
void set_exception(Life* life, PlayerId player, std::vector<PlayerId> detail::Exceptions::*list) {
  if (life == nullptr) return;
  detail::WorldState& world = world_of(*life);
  if (world.find_player(player) == nullptr || (list == nullptr && !life->exceptions)) return;
  if (!life->exceptions) life->exceptions = std::make_unique<detail::Exceptions>();
  detail::Exceptions& exceptions = *life->exceptions;
  if (list != nullptr && std::ranges::binary_search(exceptions.*list, player)) return;
  // Players that have left go too, which bounds the lists.
  const auto drop = [&](PlayerId listed) { return listed == player || world.find_player(listed) == nullptr; };
  std::erase_if(exceptions.shown, drop);
  std::erase_if(exceptions.hidden, drop);
  if (list != nullptr) (exceptions.*list).insert(std::ranges::lower_bound(exceptions.*list, player), player);
  world.mark(*life, detail::dirt::kAudience);
}

}  // namespace

PoolId Actor::pool() const { return readable() != nullptr ? readable()->pool->archetype().id : PoolId(); }

bool Actor::deactivate(Cause cause) const {
  Life* life = writable();
  if (life != nullptr) world_of(*life).deactivate(*life, cause);
  return life != nullptr;
}

Cause Actor::cause() const { return or_blank(readable()).cause; }

double Actor::age() const {
  const Life* life = readable();
  if (life == nullptr) return 0;
  return static_cast<double>(world_of(*life).tick() - life->born) / world_of(*life).catalog().manifest().tick_rate;
}

double Actor::lifespan() const { return or_blank(readable()).lifespan; }

bool Actor::set_lifespan(double seconds) const {
  Life* life = writable();
  return life != nullptr && world_of(*life).set_lifespan(*life, seconds);
}

Result<TimerId> Actor::after(double seconds, std::function<void(Actor)> callback) const {
  Life* life = writable();
  if (life == nullptr) return stale();
  std::function<void()> bound;
  if (callback) bound = [actor = *this, call = std::move(callback)] { call(actor); };
  return world_of(*life).after(seconds, life, std::move(bound));
}

Transform Actor::transform() const { return detail::world_transform(or_blank(readable())); }

bool Actor::set_transform(const Transform& transform) const {
  Life* life = writable();
  return life != nullptr && detail::place(*life, transform);
}

bool Actor::set_position(Vec3 position) const {
  Life* life = writable();
  return life != nullptr && detail::place(*life, position);
}

bool Actor::teleport(const Transform& transform) const {
  if (!set_transform(transform)) return false;
  detail::note_jump(*writable());
  return true;
}

bool Actor::set_rotation(Quat rotation) const {
  Life* life = writable();
  return life != nullptr && detail::set_world_rotation(*life, rotation);
}

Vec3 Actor::velocity() const { return or_blank(readable()).velocity; }

bool Actor::set_velocity(Vec3 velocity) const {
  Life* life = writable();
  return life != nullptr && detail::set_velocity(*life, velocity);
}

Result<void> Actor::attach(ActorId parent, const AttachOptions& options) const {
  Life* life = writable();
  Life* above = life != nullptr ? world_of(*life).find_actor(parent) : nullptr;
  if (above == nullptr) return stale();
  return detail::attach(*life, *above, options);
}

void Actor::detach() const {
  if (Life* life = writable()) detail::detach(*life);
}

std::optional<Actor> Actor::parent() const {
  Life* above = or_blank(readable()).parent;
  return above != nullptr ? std::optional(Actor(*above)) : std::nullopt;
}

Transform Actor::relative_transform() const { return or_blank(readable()).local; }

bool Actor::set_relative_transform(const Transform& transform) const {
  Life* life = writable();
  return life != nullptr && detail::place_relative(*life, transform);
}

PlayerId Actor::owner() const { return or_blank(readable()).owner; }

bool Actor::set_owner(PlayerId owner) const {
  Life* life = writable();
  if (life == nullptr) return false;
  Life* player = world_of(*life).find_player(owner);
  if (owner && player == nullptr) return false;
  detail::set_owner(*life, player);
  return true;
}

Team Actor::team() const { return or_blank(readable()).team(); }

void Actor::set_team(Team team) const {
  Life* life = writable();
  if (life != nullptr && std::exchange(life->own_team, team) != team)
    world_of(*life).mark(*life, detail::dirt::kAudience);
}

Visibility Actor::visibility() const { return or_blank(readable()).visibility; }

void Actor::set_visibility(Visibility visibility) const {
  Life* life = writable();
  if (life != nullptr && std::exchange(life->visibility, visibility) != visibility) {
    world_of(*life).mark(*life, detail::dirt::kAudience);
  }
}

void Actor::show_to(PlayerId player) const { set_exception(writable(), player, &detail::Exceptions::shown); }
void Actor::hide_from(PlayerId player) const { set_exception(writable(), player, &detail::Exceptions::hidden); }
void Actor::clear_exception(PlayerId player) const { set_exception(writable(), player, nullptr); }

bool Actor::shown_to(PlayerId player) const {
  const auto& exceptions = or_blank(readable()).exceptions;
  return exceptions && std::ranges::binary_search(exceptions->shown, player);
}

bool Actor::hidden_from(PlayerId player) const {
  const auto& exceptions = or_blank(readable()).exceptions;
  return exceptions && std::ranges::binary_search(exceptions->hidden, player);
}

}  // namespace tidepool
