// What ties players to actors: ownership, teams, pawns, viewpoints and inputs. `player` is always a player's life.
#pragma once

#include "server/world/life.hpp"

namespace tidepool::detail {

/// The most inputs of one kind that wait for their tick. Beyond it the oldest is dropped.
inline constexpr std::size_t kMaxWaitingInputs = 4;

/// `player` may be null.
void set_owner(Life& actor, Life* player);
/// Takes the actor off its owner's hands, but leaves `owner` for its last state.
void leave_owner(Life& actor);

/// `pawn` must be the player's own, or null.
void set_pawn(Life& player, Life* pawn);
void set_name(Life& player, const std::string& name);
void set_team(Life& player, Team team);
Vec3 update_viewpoint(Life& player);

/// Queues one input off the wire. False if the bits are not an input of that kind.
bool push_input(Life& player, std::size_t kind, ByteView bits);
/// Makes the oldest waiting input of each kind this tick's.
void take_inputs(Life& player);

}  // namespace tidepool::detail
