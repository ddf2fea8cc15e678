// Who may see a life.
#pragma once

#include "server/world/life.hpp"

namespace tidepool::detail {

struct Audience {
  enum class Reach : std::uint8_t { nobody, nearby, everybody, team };

  Reach reach = Reach::nobody;
  Team team = 0;
  std::vector<PlayerId> excluded{};  ///< Who is left out of that reach. Sorted.
  std::vector<PlayerId> shown{};     ///< Who sees it besides. Sorted, and none of them is left out.

  /// Becomes the audience of `life`, keeping its memory.
  void assign(const Life& life);
  /// Applies the life's own visibility and exceptions.
  void narrow(const Life& life);
  /// Whether that player would see it from close by. A null player stands for anyone who is not named.
  [[nodiscard]] bool includes(PlayerId player, Team players_team) const;
  /// Whether the life's owner would, and so may have its owner-only fields.
  [[nodiscard]] bool includes_owner(const Life& life) const {
    return life.owner && includes(life.owner, life.owner_team);
  }
};

/// Whether anything but distance may keep it from some player.
inline bool is_restricted(const Life& life) {
  if (life.visibility != Visibility::distance && life.visibility != Visibility::always) return true;
  if (life.exceptions && !life.exceptions->hidden.empty()) return true;
  return life.parent != nullptr && is_restricted(*life.parent);
}

/// Keeps an effect from whoever cannot see the actor that it comes from, since it would give that actor away.
void hide_like(Life& effect, const Life& source);

/// The life at the top of a chain of attached ones, whose cell they all share.
const Life& root_of(const Life& life);

}  // namespace tidepool::detail
