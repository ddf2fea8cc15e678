// Who is entitled to see what, worked out from the rules that the public headers state.
#include "tools/soak/model/model.hpp"

namespace tidepool::testing {
namespace {

/// In cell sides past the view radius: a cell's diagonal, and the slack of actors and of views.
constexpr float kFarthestSight = 1.7F;
constexpr float kViewSlack = 0.1F;

/// One player's look at the world in one tick.
class Look {
 public:
  Look(const Model& model, const Biography& player, Tick tick, float cell_size)
      : model_(model), player_(player.id.bits()), gaze_(player.gazes.at(tick)), tick_(tick), cell_size_(cell_size) {}

  [[nodiscard]] Seeing at(const Biography& entity, bool at_any_distance) const {
    const Standing& actor = entity.standings.at(tick_);
    if (lists_me(actor.shown)) return Seeing::must;
    if (barred(actor) || actor.visibility == Visibility::hidden) return Seeing::no;
    if (actor.visibility == Visibility::team || actor.visibility == Visibility::owner) return at_private(actor);
    if (actor.parent) return at(*model_.find(actor.parent), at_any_distance);

    const float radius = model_.manifest().view_radius;
    if (actor.visibility == Visibility::always || radius == 0 || at_any_distance) return Seeing::must;
    float distance = distance_to(entity.places.at(tick_).position);
    if (distance <= radius) return Seeing::must;
    // A life ends in the cell that it was in, with all that is attached to it.
    if (entity.ended == tick_) distance = std::min(distance, distance_to(entity.places.at(tick_ - 1).position));
    return distance <= radius + kFarthestSight * cell_size_ ? Seeing::may : Seeing::no;
  }

 private:
  [[nodiscard]] bool lists_me(const std::vector<PlayerId>& players) const {
    return std::ranges::find(players, player_) != players.end();
  }
  [[nodiscard]] const Standing& parent_of(const Standing& actor) const {
    return model_.find(actor.parent)->standings.at(tick_);
  }
  [[nodiscard]] float distance_to(Vec3 place) const {
    return length(Vec3{place.x - gaze_.viewpoint.x, place.y - gaze_.viewpoint.y, 0});
  }

  /// Whether the player is left out by name, here or further up the chain of parents.
  [[nodiscard]] bool barred(const Standing& actor) const {
    if (lists_me(actor.shown)) return false;
    if (lists_me(actor.hidden) || (actor.visibility == Visibility::others && actor.owner == player_)) return true;
    return actor.parent && barred(parent_of(actor));
  }

  /// Whether the team as a whole may see it, but for those that are barred.
  [[nodiscard]] bool open_to(const Standing& actor, Team team) const {
    const bool closed = actor.visibility == Visibility::hidden || actor.visibility == Visibility::owner ||
                        (actor.visibility == Visibility::team && actor.team != team);
    return !closed && (!actor.parent || open_to(parent_of(actor), team));
  }

  [[nodiscard]] Seeing at_private(const Standing& actor) const {
    const bool owns = actor.owner == player_;
    const bool for_team = actor.visibility == Visibility::team && actor.team != 0;
    if (for_team ? actor.team != gaze_.team : !owns) return Seeing::no;
    if (!actor.parent) return Seeing::must;
    return owns || open_to(parent_of(actor), actor.team) ? at(*model_.find(actor.parent), true) : Seeing::no;
  }

  const Model& model_;
  PlayerId player_;
  const Gaze& gaze_;
  Tick tick_;
  float cell_size_;
};

}  // namespace

Seeing Model::seeing(const Biography& player, const Biography& entity, Tick tick) const {
  if (!entity.alive_at(tick) || !player.alive_at(tick)) return Seeing::no;
  if (tick < horizon_) return Seeing::may;
  if (entity.kind->scope != Scope::actor) return Seeing::must;
  const Seeing seeing = Look(*this, player, tick, cell_size_).at(entity, false);
  if (seeing != Seeing::must) return seeing;
  const Gaze& gaze = player.gazes.at(tick);
  if (!gaze.entered || player.ended == tick) return Seeing::may;
  // A life ends in the cell that it was in, which a viewpoint that jumps in that tick may have left behind.
  if (entity.ended != tick || entity.born == tick) return Seeing::must;
  const bool jumped = length(gaze.viewpoint - player.gazes.at(tick - 1).viewpoint) > kViewSlack * cell_size_;
  return jumped || player.born == tick ? Seeing::may : Seeing::must;
}

bool Model::hides(const Biography& player, ActorId actor, Tick tick) const {
  const Biography* entity = find(actor);
  if (entity == nullptr || tick < horizon_ || !player.alive_at(tick)) return true;
  return Look(*this, player, tick, cell_size_).at(*entity, true) == Seeing::no;
}

bool Model::confides(const Biography& player, const Biography& entity, Tick tick) const {
  if (entity.standings.at(tick).owner != PlayerId(player.id.bits())) return false;
  return entity.kind->scope != Scope::actor || tick < horizon_ ||
         Look(*this, player, tick, cell_size_).at(entity, true) != Seeing::no;
}

}  // namespace tidepool::testing
