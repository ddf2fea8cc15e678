#include "server/replication/audience.hpp"

namespace tidepool::detail {
namespace {

/// Moves `player` into one sorted list and out of the other.
void file(PlayerId player, std::vector<PlayerId>& into, std::vector<PlayerId>& out_of) {
  if (!player) return;
  std::erase(out_of, player);
  const auto place = std::ranges::lower_bound(into, player);
  if (place == into.end() || *place != player) into.insert(place, player);
}

}  // namespace

void Audience::assign(const Life& life) {
  const Visibility visibility = life.visibility;
  if (life.parent != nullptr) {
    assign(*life.parent);
  } else {
    reach = visibility == Visibility::always ? Reach::everybody : Reach::nearby;
    filter.excluded.clear();
    shown.clear();
  }

  if (visibility == Visibility::others) {
    file(life.owner, filter.excluded, shown);
  } else if (visibility != Visibility::distance && visibility != Visibility::always) {
    // The parent's audience can only be narrowed.
    const bool for_team = visibility == Visibility::team && life.team() != 0;
    const bool team_may = reach == Reach::team ? team == life.team() : reach != Reach::nobody;
    const bool owner_may = includes_owner(life) && (!for_team || life.team() == life.owner_team);
    team = life.team();
    reach = for_team && team_may ? Reach::team : Reach::nobody;
    shown.clear();
    if (visibility != Visibility::hidden && reach == Reach::nobody && owner_may) shown.push_back(life.owner);
  }

  if (!life.exceptions) return;
  for (const PlayerId player : life.exceptions->hidden) file(player, filter.excluded, shown);
  for (const PlayerId player : life.exceptions->shown) file(player, shown, filter.excluded);
}

bool Audience::includes_owner(const Life& life) const {
  if (!life.owner || !filter.admits(life.owner)) return false;
  if (std::ranges::binary_search(shown, life.owner)) return true;
  return reach == Reach::team ? team == life.owner_team : reach != Reach::nobody;
}

const Life& root_of(const Life& life) { return life.parent != nullptr ? root_of(*life.parent) : life; }

}  // namespace tidepool::detail
