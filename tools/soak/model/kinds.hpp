// What the model keeps of each pool, of players and of the world. Unlike the manifest, it outlasts a rebuild.
#pragma once

#include "tidepool/character_part.hpp"
#include "tools/soak/model/values.hpp"

namespace tidepool::testing {

struct ListKind : ListDesc {
  ListId id{};
  bool parts = false;  ///< Its members are those that `values_of` gives for a part.
};

struct Kind {
  Scope scope = Scope::actor;
  PoolId pool{};
  std::string name{};
  std::vector<FieldDesc> fields{};  ///< With the built-in ones that clients can watch.
  std::vector<ListKind> lists{};
  bool effects = false;
};

Kind kind_of(const PoolDesc& pool);
Kind kind_of_players(const Manifest& manifest);
Kind kind_of_world(const Manifest& manifest);

void values_of(const CharacterPart& part, Values& values);

}  // namespace tidepool::testing
