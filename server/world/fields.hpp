// Reading and writing an entity's fields. Every write marks the entity, so nobody can forget to.
#pragma once

#include "server/world/entity.hpp"

namespace tidepool::detail {

class WorldState;

/// Empty if the entity has no such field.
Value read_field(const Entity& entity, std::uint64_t key);
/// False, and rejected, if the entity has no such field, it is built in, or the value does not fit.
bool write_field(Entity& entity, std::uint64_t key, const Value& value);

/// For built-in fields too.
bool write_column(Entity& entity, const Column& column, const Value& value);
/// For built-in fields that are one word, whose value is known to fit.
void write_word(Entity& entity, std::uint32_t offset, Word value);

/// Writes the members of an item or an event into a row of `shape`, which is of no use if this fails.
Result<void> assign_members(WorldState& world, const Archetype& shape, const MemberValues& values, std::span<Word> row);

}  // namespace tidepool::detail
