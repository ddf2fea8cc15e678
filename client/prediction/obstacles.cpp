#include "client/prediction/obstacles.hpp"

#include "common/sim/collision/walker.hpp"

namespace tidepool::detail {

Team Obstacles::team_of(PlayerId player) const {
  const MirrorEntity* entity = player ? mirror_.entities().find(ActorId(player.bits())) : nullptr;
  return entity != nullptr && entity->archetype->role == Role::player ? static_cast<Team>(entity->latest[kTeamWord])
                                                                      : Team{0};
}

/// A client does not know whether friends can be hit, and a shot that goes through one is the lesser wrong.
void Obstacles::gather() {
  bodies_.clear();
  const Catalog& catalog = mirror_.catalog();
  const std::vector<std::string>& layers = catalog.manifest().controls.projectile.hits;
  const Team team = team_of(player_);
  for (const PoolDesc& pool : catalog.manifest().pools) {
    const auto [radius, height] = pool.shape;
    if (!(radius > 0) || (!layers.empty() && std::ranges::count(layers, pool.layer) == 0)) continue;
    for (const ActorView& actor : mirror_.event_emitter().actors(*catalog.find_actor_pool(PoolId(pool.name)))) {
      if (actor.owner() == player_ || (team != 0 && team_of(actor.owner()) == team)) continue;
      if (std::ranges::count(allies_, actor.id()) > 0) continue;
      if (actor.value(catalog.manifest().controls.health) == Value(std::int64_t{0})) continue;
      bodies_.emplace_back(actor.id(),
                           Capsule{actor.render_transform().position, radius, std::max(height / 2 - radius, 0.0F)});
    }
  }
}

void Obstacles::note_passed(ActorId actor) {
  std::erase_if(allies_, [this](ActorId ally) { return mirror_.entities().find(ally) == nullptr; });
  const MirrorEntity* entity = actor ? mirror_.entities().find(actor) : nullptr;
  if (entity != nullptr && entity->latest[kOwnerWord] == 0 && team_of(player_) != 0) allies_.push_back(actor);
}

std::optional<Obstacles::Stop> Obstacles::stop(Vec3 from, Vec3& to, const LevelGeometry* geometry) {
  if (!std::exchange(gathered_, true)) gather();
  const Manifest& manifest = mirror_.catalog().manifest();
  const float radius = manifest.controls.projectile.radius;
  std::optional<Stop> stop;
  double first = 1;
  const auto meet = [&](double share, Stop with) {
    if (share > first) return;
    first = share;
    stop = with;
  };
  if (const auto edge = leave_bounds(from, to, manifest.bounds)) meet(edge->share, {});
  if (geometry != nullptr) {
    if (const auto wall = radius > 0 ? geometry->sweep(from, to, radius, 0) : geometry->ray(from, to))
      meet(wall->share, {});
  }
  for (const auto& [id, body] : bodies_) {
    if (const auto share = body.first_touch(from, to, radius)) meet(*share, {Cause::hit, id});
  }
  if (stop) to = lerp(from, to, static_cast<float>(first));
  return stop;
}

}  // namespace tidepool::detail
