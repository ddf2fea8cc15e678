#include "tidepool/actor.hpp"

#include "server/world/audience.hpp"
#include "server/world/placement.hpp"
#include "server/world/players.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace {

using detail::Entity;
using detail::world_of;

/// A view reads a blank entity after the tick in which its actor was deactivated.
const Entity& or_blank(const Entity* entity) {
  static const Entity blank;
  return entity != nullptr ? *entity : blank;
}

Error stale() { return {ErrorCode::stale_id, "that actor is no longer active"}; }

bool placed(Entity& entity) {
  detail::note_placed(entity);
  return true;
}

/// Takes `player` off both lists, and puts it on `list` if that is not null.
void set_override(Entity* entity, PlayerId player, std::vector<PlayerId> detail::VisibilityOverrides::*list) {
  if (entity == nullptr) return;
  detail::WorldState& world = world_of(*entity);
  if (world.find_player(player) == nullptr || (list == nullptr && !entity->overrides)) return;
  if (!entity->overrides) entity->overrides = std::make_unique<detail::VisibilityOverrides>();
  detail::VisibilityOverrides& overrides = *entity->overrides;
  const auto has = [player](const std::vector<PlayerId>& players) {
    return std::ranges::binary_search(players, player);
  };
  if (list != nullptr ? has(overrides.*list) : !has(overrides.shown) && !has(overrides.hidden)) return;
  // Players that have left go too, which bounds the lists.
  const auto drop = [&](PlayerId listed) { return listed == player || world.find_player(listed) == nullptr; };
  std::erase_if(overrides.shown, drop);
  std::erase_if(overrides.hidden, drop);
  if (list != nullptr) (overrides.*list).insert(std::ranges::lower_bound(overrides.*list, player), player);
  world.mark(*entity, detail::dirty_flag::kAudience);
}

}  // namespace

PoolId Actor::pool() const { return readable() != nullptr ? readable()->pool->archetype().id : PoolId(); }

bool Actor::deactivate(Cause cause) const {
  Entity* entity = writable();
  if (entity != nullptr) world_of(*entity).deactivate(*entity, cause);
  return entity != nullptr;
}

Cause Actor::cause() const { return or_blank(readable()).cause; }

double Actor::age() const {
  const Entity* entity = readable();
  if (entity == nullptr) return 0;
  return static_cast<double>(world_of(*entity).tick() - entity->born) /
         world_of(*entity).catalog().manifest().tick_rate;
}

double Actor::lifespan() const { return or_blank(readable()).lifespan; }

bool Actor::set_lifespan(double seconds) const {
  Entity* entity = writable();
  return entity != nullptr && world_of(*entity).set_lifespan(*entity, seconds);
}

Result<TimerId> Actor::after(double seconds, std::function<void(Actor)> callback) const {
  Entity* entity = writable();
  if (entity == nullptr) return stale();
  std::function<void()> bound;
  if (callback) bound = [actor = *this, call = std::move(callback)] { call(actor); };
  return world_of(*entity).after(seconds, entity, std::move(bound));
}

Transform Actor::transform() const { return detail::world_transform(or_blank(readable())); }

Vec3 Actor::position() const {
  const Entity& entity = or_blank(readable());
  return entity.parent == nullptr ? entity.local.position : detail::world_transform(entity).position;
}

Vec3 Actor::replicated_position() const {
  const Entity* entity = writable();
  const bool sent = entity != nullptr && entity->parent == nullptr && (entity->dirty & detail::dirty_flag::kBorn) == 0;
  return sent ? world_of(*entity).replicated_position(*entity) : position();
}

void Actor::move_to(Vec3 position) const {
  Entity* entity = writable();
  if (entity != nullptr && entity->parent != nullptr) detail::place(*entity, position);
  if (entity != nullptr && entity->parent == nullptr) detail::set_local_position(*entity, position);
}

Result<Transform> Actor::socket(std::string_view name) const {
  const Entity* entity = readable();
  if (entity == nullptr) return stale();
  const auto number = detail::find_socket(*entity, name);
  if (!number) return number.error();
  return compose(transform(), world_of(*entity).catalog().socket_offset(entity->pool->archetype(), *number));
}

bool Actor::set_transform(const Transform& transform) const {
  Entity* entity = writable();
  return entity != nullptr && detail::place(*entity, transform) && placed(*entity);
}

bool Actor::set_position(Vec3 position) const {
  Entity* entity = writable();
  return entity != nullptr && detail::place(*entity, position) && placed(*entity);
}

bool Actor::teleport(const Transform& transform) const {
  if (!set_transform(transform)) return false;
  detail::note_teleport(*writable());
  return true;
}

bool Actor::set_rotation(Quat rotation) const {
  Entity* entity = writable();
  return entity != nullptr && detail::set_world_rotation(*entity, rotation);
}

Vec3 Actor::velocity() const { return or_blank(readable()).velocity; }

bool Actor::set_velocity(Vec3 velocity) const {
  Entity* entity = writable();
  return entity != nullptr && detail::set_velocity(*entity, velocity);
}

bool Actor::pushed() const { return or_blank(readable()).pushed; }

void Actor::clear_push() const {
  if (Entity* entity = writable()) entity->pushed = false;
}

Result<void> Actor::attach(ActorId parent, const AttachOptions& options) const {
  Entity* entity = writable();
  Entity* above = entity != nullptr ? world_of(*entity).find_actor(parent) : nullptr;
  if (above == nullptr) return stale();
  return detail::attach(*entity, *above, options);
}

void Actor::detach() const {
  if (Entity* entity = writable()) detail::detach(*entity);
}

std::optional<Actor> Actor::parent() const {
  Entity* above = or_blank(readable()).parent;
  return above != nullptr ? std::optional(Actor(*above)) : std::nullopt;
}

Transform Actor::relative_transform() const { return or_blank(readable()).local; }

bool Actor::set_relative_transform(const Transform& transform) const {
  Entity* entity = writable();
  return entity != nullptr && detail::place_relative(*entity, transform) && placed(*entity);
}

PlayerId Actor::owner() const { return or_blank(readable()).owner; }

bool Actor::set_owner(PlayerId owner) const {
  Entity* entity = writable();
  if (entity == nullptr) return false;
  Entity* player = world_of(*entity).find_player(owner);
  if (owner && player == nullptr) return false;
  detail::set_owner(*entity, player);
  return true;
}

Team Actor::team() const { return or_blank(readable()).team(); }

void Actor::set_team(Team team) const {
  if (Entity* entity = writable()) detail::set_own_team(*entity, team);
}

Visibility Actor::visibility() const { return or_blank(readable()).visibility; }

void Actor::set_visibility(Visibility visibility) const {
  Entity* entity = writable();
  if (entity != nullptr && std::exchange(entity->visibility, visibility) != visibility) {
    world_of(*entity).mark(*entity, detail::dirty_flag::kAudience);
  }
}

void Actor::show_to(PlayerId player) const { set_override(writable(), player, &detail::VisibilityOverrides::shown); }
void Actor::hide_from(PlayerId player) const { set_override(writable(), player, &detail::VisibilityOverrides::hidden); }
void Actor::clear_exception(PlayerId player) const { set_override(writable(), player, nullptr); }

bool Actor::visible_to(Team team) const {
  for (const Entity* part = readable(); part != nullptr; part = part->parent) {
    if (part->visibility == Visibility::hidden || part->visibility == Visibility::owner) return false;
    if (part->visibility == Visibility::team && (team == 0 || part->team() != team)) return false;
  }
  return readable() != nullptr;
}

void Actor::hide_like(const Actor& source) const {
  if (writable() != nullptr && source.readable() != nullptr) detail::hide_like(*writable(), *source.readable());
}

bool Actor::shown_to(PlayerId player) const {
  const auto& overrides = or_blank(readable()).overrides;
  return overrides && std::ranges::binary_search(overrides->shown, player);
}

bool Actor::hidden_from(PlayerId player) const {
  const auto& overrides = or_blank(readable()).overrides;
  return overrides && std::ranges::binary_search(overrides->hidden, player);
}

}  // namespace tidepool
