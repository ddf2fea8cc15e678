#include "tidepool/player.hpp"

#include "server/world/fields.hpp"
#include "server/world/players.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace {

using detail::Life;
using detail::world_of;

/// The viewpoint stays where it has got to, until `follows` or the pawn moves it.
void follow(Life* player, ActorId actor, bool pawn) {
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
  if (Life* life = writable()) detail::set_team(*life, team);
}

std::span<const std::uint8_t> Player::payload() const {
  if (const Life* life = readable()) return life->player->payload;
  return {};
}

const TokenClaims* Player::token() const {
  const Life* life = readable();
  return life != nullptr && life->player->token ? &*life->player->token : nullptr;
}

std::optional<Actor> Player::pawn() const {
  const Life* life = readable();
  return life != nullptr ? world_of(*life).front().find(ActorId(life->words[detail::kPawnWord])) : std::nullopt;
}

bool Player::possess(const Actor& pawn) const {
  Life* life = writable();
  if (!entered() || !pawn.set_owner(id())) return false;
  detail::set_pawn(*life, world_of(*life).find_actor(pawn.id()));
  return true;
}

void Player::unpossess() const {
  if (Life* life = writable()) detail::set_pawn(*life, nullptr);
}

Vec3 Player::viewpoint() const { return readable() != nullptr ? detail::update_viewpoint(*readable()) : Vec3{}; }

bool Player::view_from(Vec3 position) const {
  Life* life = writable();
  if (life == nullptr) return false;
  if (!std::isfinite(length(position))) {
    world_of(*life).reject(life->pool->archetype(), "the viewpoint", detail::float_text(position), "a finite point");
    return false;
  }
  follow(life, {}, false);
  life->player->viewpoint = position;
  return true;
}

void Player::view_from(ActorId actor) const { follow(writable(), actor, false); }

void Player::view_from_pawn() const { follow(writable(), {}, true); }

Sight Player::sight() const { return sight_for({}); }

Sight Player::sight_for(PoolId kind) const {
  const Life* life = writable();
  return life != nullptr ? detail::sight_of(*life, world_of(*life).catalog().find_input(kind)) : Sight();
}

void Player::kick(std::string reason) const {
  if (Life* life = writable()) world_of(*life).remove_player(*life, {DisconnectReason::kicked, std::move(reason)});
}

bool Player::has_input(PoolId kind) const {
  const Life* life = writable();
  const detail::Archetype* shape = life != nullptr ? world_of(*life).catalog().find_input(kind) : nullptr;
  return shape != nullptr && life->player->inputs[shape->number].current_tick() == world_of(*life).tick();
}

Value Player::read_input(PoolId kind, std::uint64_t key) const {
  const Life& life = *writable();
  const detail::Catalog& catalog = world_of(life).catalog();
  const detail::Archetype& shape = *catalog.find_input(kind);
  const detail::Column* column = catalog.find_column(shape, key);
  return column != nullptr ? column->codec.load(&life.player->inputs[shape.number].current().words[column->offset])
                           : Value();
}

}  // namespace tidepool
