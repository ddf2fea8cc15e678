// What ties players to actors: ownership, teams, pawns, viewpoints and inputs. `player` is always a player's life.
#pragma once

#include "server/world/life.hpp"

namespace tidepool::detail {

/// `player` may be null.
void set_owner(Life& actor, Life* player);
/// Takes the actor off its owner's hands, but leaves `owner` for its last state.
void leave_owner(Life& actor);

/// `pawn` must be the player's own, or null.
void set_pawn(Life& player, Life* pawn);
bool set_name(Life& player, const std::string& name);
void set_team(Life& player, Team team);
Vec3 update_viewpoint(Life& player);

/// By the last input of that kind, or of any kind if it is null.
Sight sight_of(const Life& player, const Archetype* input);

}  // namespace tidepool::detail
