#include "tidepool/player.hpp"

#include "server/world/fields.hpp"
#include "server/world/players.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace {

using detail::Entity;
using detail::world_of;

/// The viewpoint stays where it has got to, until `follows` or the pawn moves it.
void follow(Entity* player, ActorId actor, bool pawn) {
  if (player == nullptr) return;
  detail::update_viewpoint(*player);
  player->player->follows = actor;
  player->player->follows_pawn = pawn;
}

}  // namespace

bool Player::entered() const { return writable() != nullptr && writable()->player->entered; }

bool Player::set_name(const std::string& name) const {
  return writable() != nullptr && detail::set_name(*writable(), name);
}

void Player::set_team(Team team) const {
  if (Entity* entity = writable()) detail::set_team(*entity, team);
}

std::span<const std::uint8_t> Player::payload() const {
  if (const Entity* entity = readable()) return entity->player->payload;
  return {};
}

const TokenClaims* Player::token() const {
  const Entity* entity = readable();
  return entity != nullptr && entity->player->token ? &*entity->player->token : nullptr;
}

std::optional<Actor> Player::pawn() const {
  const Entity* entity = readable();
  return entity != nullptr ? world_of(*entity).api().find(ActorId(entity->words[detail::kPawnWord])) : std::nullopt;
}

bool Player::possess(const Actor& pawn) const {
  Entity* entity = writable();
  if (!entered() || !pawn.set_owner(id())) return false;
  detail::set_pawn(*entity, world_of(*entity).find_actor(pawn.id()));
  return true;
}

void Player::unpossess() const {
  if (Entity* entity = writable()) detail::set_pawn(*entity, nullptr);
}

Vec3 Player::viewpoint() const { return readable() != nullptr ? detail::update_viewpoint(*readable()) : Vec3{}; }

bool Player::view_from(Vec3 position) const {
  Entity* entity = writable();
  if (entity == nullptr) return false;
  if (!std::isfinite(length(position))) {
    world_of(*entity).reject(entity->pool->archetype(), "the viewpoint", detail::float_text(position),
                             "a finite point");
    return false;
  }
  follow(entity, {}, false);
  entity->player->viewpoint = position;
  return true;
}

void Player::view_from(ActorId actor) const { follow(writable(), actor, false); }

void Player::view_from_pawn() const { follow(writable(), {}, true); }

Sight Player::sight() const { return sight_for({}); }

Sight Player::sight_for(PoolId kind) const {
  const Entity* entity = writable();
  return entity != nullptr ? detail::sight_of(*entity, world_of(*entity).catalog().find_input(kind)) : Sight();
}

void Player::kick(std::string reason) const {
  if (Entity* entity = writable())
    world_of(*entity).remove_player(*entity, {DisconnectReason::kicked, std::move(reason)});
}

bool Player::has_input(PoolId kind) const {
  const Entity* entity = writable();
  const detail::Archetype* shape = entity != nullptr ? world_of(*entity).catalog().find_input(kind) : nullptr;
  return shape != nullptr && entity->player->inputs[shape->number].current_tick() == world_of(*entity).tick();
}

Value Player::read_input(PoolId kind, std::uint64_t key) const {
  const Entity& entity = *writable();
  const detail::Catalog& catalog = world_of(entity).catalog();
  const detail::Archetype& shape = *catalog.find_input(kind);
  const detail::Column* column = catalog.find_column(shape, key);
  return column != nullptr ? column->codec.load(&entity.player->inputs[shape.number].current().words[column->offset])
                           : Value();
}

}  // namespace tidepool
