// What a pawn wears or holds, as both sides know it.
#pragma once

#include "tidepool/members.hpp"

namespace tidepool {

/// Whether a part's instance collides on clients.
enum class PartCollision : std::uint8_t {
  none,
  own,  ///< As its class has it.
};

/// One character part of a pawn. The names that Tidepool gives out last until the manifest changes.
struct CharacterPart {
  std::string_view part_class{};  ///< A part with no class stays in the list and spawns nothing.
  std::string_view socket{};      ///< A socket of the pawn's pool. Empty is the pawn itself.
  PartCollision collision = PartCollision::none;
  bool operator==(const CharacterPart&) const = default;
};

/// The list of character parts that each actor of a pool has.
constexpr ListId parts_list(PoolId pool) { return {pool, "$parts"}; }

}  // namespace tidepool
