// Works out which players may see an entity, from its visibility, its overrides and those of its ancestors.
#pragma once

#include "server/world/entity.hpp"

namespace tidepool::detail {

struct Audience {
  enum class Reach : std::uint8_t { nobody, nearby, everybody, team };

  Reach reach = Reach::nobody;
  Team team = 0;
  std::vector<PlayerId> excluded{};  ///< Who is left out of that reach. Sorted.
  std::vector<PlayerId> shown{};     ///< Who sees it besides. Sorted, and none of them is left out.

  /// Becomes the audience of `entity`, keeping its memory.
  void assign(const Entity& entity);
  /// Applies the entity's own visibility and overrides.
  void narrow(const Entity& entity);
  /// Whether that player would see it from close by. A null player stands for anyone who is not named.
  [[nodiscard]] bool includes(PlayerId player, Team players_team) const;
  /// Whether the entity's owner would, and so may have its owner-only fields.
  [[nodiscard]] bool includes_owner(const Entity& entity) const {
    return entity.owner && includes(entity.owner, entity.owner_team);
  }
};

/// Whether anything but distance may keep it from some player.
inline bool is_restricted(const Entity& entity) {
  if (entity.visibility != Visibility::distance && entity.visibility != Visibility::always) return true;
  if (entity.overrides && !entity.overrides->hidden.empty()) return true;
  return entity.parent != nullptr && is_restricted(*entity.parent);
}

/// Keeps an effect from whoever cannot see the actor that it comes from, since it would give that actor away.
void hide_like(Entity& effect, const Entity& source);

/// The entity at the top of a chain of attached ones, whose cell they all share.
const Entity& root_of(const Entity& entity);

}  // namespace tidepool::detail
