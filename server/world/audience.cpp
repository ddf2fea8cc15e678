#include "server/world/audience.hpp"

#include "server/world/world_state.hpp"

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
  if (life.parent != nullptr) {
    assign(*life.parent);
  } else {
    reach = life.visibility == Visibility::always ? Reach::everybody : Reach::nearby;
    excluded.clear();
    shown.clear();
  }
  narrow(life);
}

void Audience::narrow(const Life& life) {
  const Visibility visibility = life.visibility;
  if (visibility == Visibility::others) {
    file(life.owner, excluded, shown);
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
  for (const PlayerId player : life.exceptions->hidden) file(player, excluded, shown);
  for (const PlayerId player : life.exceptions->shown) file(player, shown, excluded);
}

bool Audience::includes(PlayerId player, Team players_team) const {
  if (std::ranges::binary_search(excluded, player)) return false;
  if (std::ranges::binary_search(shown, player)) return true;
  return reach == Reach::team ? team == players_team : reach != Reach::nobody;
}

void hide_like(Life& effect, const Life& source) {
  if (!is_restricted(source)) return;
  Audience audience;
  audience.assign(source);
  audience.narrow(effect);
  if (audience.reach == Audience::Reach::nobody) effect.visibility = Visibility::hidden;
  if (audience.reach == Audience::Reach::team) {
    effect.visibility = Visibility::team;
    effect.own_team = audience.team;
  }
  effect.exceptions = std::make_unique<Exceptions>(Exceptions{std::move(audience.shown), std::move(audience.excluded)});
  world_of(effect).mark(effect, dirt::kAudience);
}

const Life& root_of(const Life& life) { return life.parent != nullptr ? root_of(*life.parent) : life; }

}  // namespace tidepool::detail
