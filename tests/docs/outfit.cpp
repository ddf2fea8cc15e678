#include "tidepool/effects.hpp"
#include "tidepool/parts.hpp"

// The player keeps its helmet from pawn to pawn. The gun belongs to this pawn alone.
tp::Result<tp::Actor> arm(tp::World& world, tp::Player player, tp::Actor pawn) {
  if (auto helmet = world.parts().want(player.id(), {"Helmet", "head"}); !helmet) return helmet.error();
  auto gun = world.parts().add(pawn.id(), {"Gun", "hand"});
  if (!gun) return gun.error();
  return world.effects().spawn_attached(tp::PoolId("Flash"), {.actor = pawn.id(), .part = *gun, .socket = "muzzle"});
}
