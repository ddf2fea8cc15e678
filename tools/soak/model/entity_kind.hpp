// The model's copy of the fields and lists of a pool, of players or of the world. It outlasts a rebuild of the pools.
#pragma once

#include "tidepool/character_part.hpp"
#include "tools/soak/model/values.hpp"

namespace tidepool::testing {

struct ListKind : ListDesc {
  ListId id{};
  bool parts = false;  ///< Its members are those that `values_of` gives for a part.
};

struct EntityKind {
  Scope scope = Scope::actor;
  PoolId pool{};
  std::string name{};
  std::vector<FieldDesc> fields{};  ///< Includes the built-in fields that clients can watch.
  std::vector<ListKind> lists{};
  bool effects = false;
};

EntityKind kind_of(const PoolDesc& pool);
EntityKind kind_of_players(const Manifest& manifest);
EntityKind kind_of_world(const Manifest& manifest);

void values_of(const CharacterPart& part, Values& values);

}  // namespace tidepool::testing
