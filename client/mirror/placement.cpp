#include "client/mirror/placement.hpp"

#include "client/mirror/life_table.hpp"

namespace tidepool::detail {
namespace {

/// Any record with a place will do, so that an actor stays put while its parent's removal is ahead of its own.
const MirrorLife* placed_parent(const MirrorLife& life) {
  const ActorId id(life.latest[kParentWord]);
  const MirrorLife* parent = id ? life.table->find(id) : nullptr;
  return parent != nullptr && parent->archetype->is_actor() && parent->state_tick(Part::shared) != 0 ? parent : nullptr;
}

/// `tick` is before the trail's end, where the life is at `end`.
Transform along(const Trail& trail, double tick, const Transform& end) {
  const double offset = std::fmax(tick - static_cast<double>(trail.first), 0);
  const std::size_t last = trail.places.size() - 1;
  const std::size_t index = std::min(static_cast<std::size_t>(offset), last);
  const Transform& from = trail.places[index];
  if (index == last && trail.jumped) return from;
  const Transform& to = index < last ? trail.places[index + 1] : end;
  const double ticks = index < last ? 1 : static_cast<double>(trail.end - trail.first) - static_cast<double>(last);
  const auto share = static_cast<float>((offset - static_cast<double>(index)) / ticks);
  return {lerp(from.position, to.position, share), blend(from.rotation, to.rotation, share), end.scale};
}

bool on_trail(const MirrorLife& life, double tick) {
  return !life.trail.places.empty() && tick < static_cast<double>(life.trail.end);
}

Transform on_parent(const MirrorLife& life, const MirrorLife& parent, const Transform& parent_place, double tick) {
  const Transform socket = life.table->catalog().socket_offset(*parent.archetype, life.latest[kSocketWord]);
  return compose(compose(parent_place, socket), relative_at(life, tick));
}

}  // namespace

Transform relative_at(const MirrorLife& life, double tick) {
  const LifeTable& table = *life.table;
  const Tick furthest = table.confirmed_tick(life) + (life.ended ? 0 : table.limits().extrapolation);
  Transform transform = life.motion.at(table.catalog().space(), std::fmin(tick, static_cast<double>(furthest)));
  transform.scale = load_vector(&(life.active ? life.shown : life.latest)[kScaleWord]);
  return transform;
}

Transform world_at(const MirrorLife& life, double tick, int ancestors_left) {
  if (on_trail(life, tick)) {
    return along(life.trail, tick, world_at(life, static_cast<double>(life.trail.end), ancestors_left));
  }
  const MirrorLife* parent = ancestors_left > 0 ? placed_parent(life) : nullptr;
  if (parent == nullptr) return relative_at(life, tick);
  return on_parent(life, *parent, world_at(*parent, tick, ancestors_left - 1), tick);
}

Transform rendered(const MirrorLife& life, int ancestors_left) {
  if (life.drawn != nullptr) return *life.drawn;
  const double tick = life.table->render_time();
  const MirrorLife* parent = ancestors_left > 0 && !on_trail(life, tick) ? placed_parent(life) : nullptr;
  if (parent == nullptr) return world_at(life, tick, ancestors_left);
  return on_parent(life, *parent, rendered(*parent, ancestors_left - 1), tick);
}

void leave_frame(MirrorLife& life, Tick confirmed, Tick tick, bool jumped) {
  if (life.motion.empty()) return;
  const Tick last = std::min(confirmed, tick - 1);
  const Tick reach = std::min(life.table->limits().history, Trail::kMaxTicks);
  Trail trail{.first = std::min(std::max(tick - reach, life.born), last), .end = tick, .jumped = jumped};
  for (Tick at = trail.first; at <= last; ++at) trail.places.push_back(world_at(life, static_cast<double>(at)));
  life.trail = std::move(trail);
  life.motion.clear();
}

}  // namespace tidepool::detail
