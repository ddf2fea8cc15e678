#include "tests/soak/model.hpp"

#include <algorithm>

namespace tidepool::testing {
namespace {

/// In cell sides past the view radius: a cell's diagonal, and the slack of actors and of views.
constexpr float kFarthestSight = 1.7F;
constexpr float kViewSlack = 0.1F;

bool lists(const std::vector<PlayerId>& players, PlayerId player) { return std::ranges::count(players, player) > 0; }

}  // namespace

Sight Snapshot::sight_of(PlayerId player) const {
  const auto found = sight.find(player);
  return found != sight.end() ? found->second : Sight::no;
}

const Snapshot* Biography::at(Tick tick) const {
  if (tick < born || (ended && tick > *ended)) return nullptr;
  return &std::prev(changes.upper_bound(tick))->second;
}

bool Biography::ever(Tick first, Tick last, const std::function<bool(const Snapshot&)>& test) const {
  first = std::max(first, born);
  last = std::min(last, ended.value_or(last));
  if (first > last) return false;
  return std::any_of(std::prev(changes.upper_bound(first)), changes.upper_bound(last),
                     [&](const auto& change) { return test(change.second); });
}

Model::Model(World& world, const ServerSettings& settings)
    : world_(world), settings_(settings), on_deactivate_(world.on_deactivate({}, [this](Actor actor) {
        observe(actor);
        lives_[actor.id()].ended = world_.tick();
        lives_[actor.id()].cause = actor.cause();
        const auto& changes = lives_[actor.id()].changes;
        if (!changes.empty()) present_[actor.id()].came_from = changes.rbegin()->second.relative.position;
      })) {}

const Biography* Model::find(ActorId id) const {
  const auto found = lives_.find(id);
  return found != lives_.end() ? &found->second : nullptr;
}

void Model::observe(const Actor& actor) {
  const std::vector<PoolDesc>& pools = manifest().pools;
  const auto pool =
      std::ranges::find_if(pools, [&](const PoolDesc& desc) { return PoolId(desc.name) == actor.pool(); });
  const Tick born = world_.tick() - std::llround(actor.age() * manifest().tick_rate);
  lives_.try_emplace(actor.id(), Biography{static_cast<std::size_t>(pool - pools.begin()), born});

  Snapshot& snapshot =
      present_[actor.id()] = {actor.relative_transform(), actor.parent() ? actor.parent()->id() : ActorId(),
                              actor.owner(), actor.team(), actor.visibility()};
  for (const Player player : world_.players()) {
    if (actor.shown_to(player.id())) snapshot.shown.push_back(player.id());
    if (actor.hidden_from(player.id())) snapshot.hidden.push_back(player.id());
  }
  for (const FieldDesc& field : pool->fields) snapshot.fields.push_back(actor.value(field.name));
}

/// Whether the player is left out by name, here or further up the chain of parents.
bool Model::barred(const Snapshot& actor, PlayerId player) const {
  if (lists(actor.shown, player)) return false;
  if (lists(actor.hidden, player) || (actor.visibility == Visibility::others && actor.owner == player)) return true;
  return actor.parent && barred(present_.at(actor.parent), player);
}

/// Whether the team as a whole may see it, but for those that are barred.
bool Model::open_to(const Snapshot& actor, Team team) const {
  const bool closed = actor.visibility == Visibility::hidden || actor.visibility == Visibility::owner ||
                      (actor.visibility == Visibility::team && actor.team != team);
  return !closed && (!actor.parent || open_to(present_.at(actor.parent), team));
}

Sight Model::sight_of(const Snapshot& actor, const Player& player, bool at_any_distance) const {
  if (lists(actor.shown, player.id())) return Sight::must;
  if (barred(actor, player.id()) || actor.visibility == Visibility::hidden) return Sight::no;
  if (actor.visibility == Visibility::team || actor.visibility == Visibility::owner) {
    const bool for_team = actor.visibility == Visibility::team && actor.team != 0;
    if (for_team ? actor.team != player.team() : actor.owner != player.id()) return Sight::no;
    if (!actor.parent) return Sight::must;
    const Snapshot& parent = present_.at(actor.parent);
    const bool owns = actor.owner == player.id();
    return owns || open_to(parent, actor.team) ? sight_of(parent, player, true) : Sight::no;
  }
  if (actor.parent) return sight_of(present_.at(actor.parent), player, at_any_distance);

  const float radius = manifest().view_radius;
  if (actor.visibility == Visibility::always || radius == 0 || at_any_distance) return Sight::must;
  const auto distance_to = [&](Vec3 place) {
    return std::hypot(place.x - player.viewpoint().x, place.y - player.viewpoint().y);
  };
  const float distance = distance_to(actor.relative.position);
  if (distance <= radius) return Sight::must;
  const float nearest = actor.came_from ? std::min(distance, distance_to(*actor.came_from)) : distance;
  return nearest <= radius + kFarthestSight * settings_.cell_size ? Sight::may : Sight::no;
}

void Model::record_tick() {
  tick_ = world_.tick() - 1;
  for (const PoolDesc& pool : manifest().pools) {
    for (const Actor actor : world_.actors(PoolId(pool.name))) observe(actor);
  }
  for (auto& [id, snapshot] : present_) {
    Biography& life = lives_.at(id);
    for (const Player player : world_.players()) {
      Sight sight = sight_of(snapshot, player, false);
      // A life ends in the cell that it was in, which a viewpoint that jumps in that tick may have left behind.
      const bool jumped = length(player.viewpoint() - viewpoints_[player.id()]) > kViewSlack * settings_.cell_size;
      if (jumped && life.ended && life.born < tick_) sight = std::min(sight, Sight::may);
      if (sight != Sight::no) snapshot.sight[player.id()] = sight;
      if (player.id() == snapshot.owner && sight_of(snapshot, player, true) != Sight::no)
        snapshot.confidant = player.id();
    }
    std::map<Tick, Snapshot>& changes = life.changes;
    if (changes.empty() || changes.rbegin()->second != snapshot) changes.emplace(tick_, snapshot);
  }
  present_.clear();
  viewpoints_.clear();
  for (const Player player : world_.players()) viewpoints_[player.id()] = player.viewpoint();
}

}  // namespace tidepool::testing
