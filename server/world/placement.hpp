// Where an actor is: its transform, its velocity and what it is attached to.
#pragma once

#include "server/world/life.hpp"

namespace tidepool::detail {

[[nodiscard]] Transform world_transform(const Life& life);
/// A transform in the world, as the actor would have to store it.
[[nodiscard]] Transform to_local(const Life& life, const Transform& world);
void set_world_transform(Life& life, const Transform& transform);
/// The same for a move by the game, which may be a teleport.
void place(Life& life, const Transform& transform);

/// Each keeps the value finite and within bounds, and counts it if it was not.
void set_local(Life& life, const Transform& transform);
void set_local_position(Life& life, Vec3 position);
void set_local_rotation(Life& life, Quat rotation);
void set_velocity(Life& life, Vec3 velocity);

/// Says that it was nowhere between its place in the last tick and its place in this one.
void note_jump(Life& life);
/// The same, if the game has just moved it by `way`, and that is more than the teleport distance.
void note_move(Life& life, Vec3 way);

/// Moves it by its velocity. It stops at the bounds.
void drift(Life& life, float seconds);

/// Whether `life`, or a new one if that is null, may be attached to `parent`.
Result<void> check_depth(const Life* life, const Life& parent);
/// Its number from one, or zero for an empty name. `noun` and `owner` say whose sockets they are.
Result<Word> find_socket(const std::vector<SocketDesc>& sockets, std::string_view name, std::string_view noun,
                         std::string_view owner);
Result<Word> find_socket(const Life& actor, std::string_view name);
/// Unchecked. `socket` is a `SocketPath`, and stands for the one in `options`.
void attach_at(Life& life, Life& parent, Word socket, const AttachOptions& options);
Result<void> attach(Life& life, Life& parent, const AttachOptions& options);
void detach(Life& life);

}  // namespace tidepool::detail
