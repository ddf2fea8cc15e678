#include "client/mirror/placement.hpp"

#include "client/mirror/entity_table.hpp"

namespace tidepool::detail {
namespace {

/// Prediction draws the player's pawn ahead of all else. What it picks up or drops takes this long to close the gap.
constexpr double kHandOverSeconds = 0.25;

/// The parent need not be active, so that an actor stays put when its parent's removal arrives before its own.
const MirrorEntity* placed_parent(const MirrorEntity& entity, const Frame& frame) {
  const MirrorEntity* parent = frame.parent ? entity.table->find(frame.parent) : nullptr;
  return parent != nullptr && parent->archetype->is_actor() && parent->state_tick(Part::shared) != 0 ? parent : nullptr;
}

/// `tick` is before the trail's end, where the entity is at `end`.
Transform along(const Trail& trail, double tick, const Transform& end) {
  const double offset = std::fmax(tick - static_cast<double>(trail.first), 0);
  const std::size_t last = trail.places.size() - 1;
  const std::size_t index = std::min(static_cast<std::size_t>(offset), last);
  const Transform& from = trail.places[index];
  if (index == last && trail.teleported) return from;
  const Transform& to = index < last ? trail.places[index + 1] : end;
  const double ticks = index < last ? 1 : static_cast<double>(trail.end - trail.first) - static_cast<double>(last);
  const auto fraction = static_cast<float>((offset - static_cast<double>(index)) / ticks);
  return {lerp(from.position, to.position, fraction), blend(from.rotation, to.rotation, fraction), from.scale};
}

bool on_trail(const MirrorEntity& entity, double tick) {
  return !entity.trail.places.empty() && tick < static_cast<double>(entity.trail.end);
}

Transform socket_on(const MirrorEntity& parent, const Transform& parent_place, const Frame& frame) {
  return compose(parent_place, parent.table->catalog().socket_offset(*parent.archetype, frame.socket));
}

/// Whether an ancestor that it has at that tick is drawn where prediction has it.
bool rides_prediction(const MirrorEntity& entity, double tick) {
  const MirrorEntity* above = &entity;
  for (int depth = 0; depth < kMaxAncestors; ++depth) {
    above = placed_parent(*above, above->motion.frame_at(tick));
    if (above == nullptr) return false;
    if (above->drawn != nullptr) return true;
  }
  return false;
}

/// Its offset as of `tick`, applied to its parent of that tick where that parent is drawn now.
Transform drawn_as_of(const MirrorEntity& entity, double tick, int ancestors_left) {
  const Frame& frame = entity.motion.frame_at(tick);
  const MirrorEntity* parent = ancestors_left > 0 ? placed_parent(entity, frame) : nullptr;
  if (parent == nullptr || (on_trail(entity, tick) && !rides_prediction(entity, tick)))
    return world_at(entity, tick, ancestors_left);
  return compose(socket_on(*parent, rendered(*parent, ancestors_left - 1), frame), relative_at(entity, tick));
}

/// The progress of a hand-over to or from a predicted parent, from 0 to 1. It is 1 if there is no gap to close.
double hand_over_fraction(const MirrorEntity& entity, double tick) {
  const auto change = static_cast<double>(entity.trail.end);
  const double fraction = (tick - change) / (kHandOverSeconds * entity.table->catalog().manifest().tick_rate);
  if (entity.trail.places.empty() || entity.trail.teleported || fraction < 0 || fraction >= 1) return 1;
  return rides_prediction(entity, change - 1) != rides_prediction(entity, tick) ? fraction : 1;
}

}  // namespace

Frame delivered_frame(const MirrorEntity& entity) { return Frame::of(entity.table->delivered_row(entity)); }

Transform relative_at(const MirrorEntity& entity, double tick) {
  const EntityTable& table = *entity.table;
  const Tick furthest = table.confirmed_tick(entity) + (entity.ended() ? 0 : table.limits().extrapolation);
  Transform transform = entity.motion.at(table.catalog().space(), std::fmin(tick, static_cast<double>(furthest)));
  if (const Frame delivered = delivered_frame(entity); delivered.same_socket(entity.motion.frame_at(tick)))
    transform.scale = delivered.scale;
  return transform;
}

Transform world_at(const MirrorEntity& entity, double tick, int ancestors_left) {
  if (on_trail(entity, tick)) {
    return along(entity.trail, tick, world_at(entity, static_cast<double>(entity.trail.end), ancestors_left));
  }
  const Frame& frame = entity.motion.frame_at(tick);
  const MirrorEntity* parent = ancestors_left > 0 ? placed_parent(entity, frame) : nullptr;
  // An offset means nothing without its parent, so the actor stays where it was until its new parent has arrived.
  if (parent == nullptr)
    return frame.parent && !entity.trail.places.empty() ? entity.trail.places.back() : relative_at(entity, tick);
  return compose(socket_on(*parent, world_at(*parent, tick, ancestors_left - 1), frame), relative_at(entity, tick));
}

Transform rendered(const MirrorEntity& entity, int ancestors_left) {
  if (entity.drawn != nullptr) return *entity.drawn;
  const double tick = entity.table->render_time();
  const Transform place = drawn_as_of(entity, tick, ancestors_left);
  const auto fraction = static_cast<float>(hand_over_fraction(entity, tick));
  if (fraction == 1) return place;
  // Fewer ancestors, so that a chain that is all being handed over costs no more than a few walks.
  const Transform was = drawn_as_of(entity, static_cast<double>(entity.trail.end - 1), ancestors_left / 2);
  return {lerp(was.position, place.position, fraction), blend(was.rotation, place.rotation, fraction), place.scale};
}

Transform offset_in_delivered_frame(const MirrorEntity& entity, std::optional<double> tick) {
  const double at = tick.value_or(entity.table->render_time());
  const Frame delivered = delivered_frame(entity);
  const bool follows_segments = tick || (entity.drawn == nullptr && hand_over_fraction(entity, at) == 1);
  if (follows_segments && !on_trail(entity, at) && delivered.same_socket(entity.motion.frame_at(at)))
    return relative_at(entity, at);
  const auto place = [&](const MirrorEntity& of) { return tick ? world_at(of, at) : rendered(of); };
  const MirrorEntity* parent = placed_parent(entity, delivered);
  return parent != nullptr ? relative_to(socket_on(*parent, place(*parent), delivered), place(entity)) : place(entity);
}

void leave_frame(MirrorEntity& entity, Tick confirmed, Tick tick, bool teleported) {
  if (entity.motion.empty()) return;
  const Tick last = std::min(confirmed, tick - 1);
  const Tick reach = std::min(entity.table->limits().history, Trail::kMaxTicks);
  Trail trail{.first = std::min(std::max(tick - reach, entity.born), last), .end = tick, .teleported = teleported};
  for (Tick at = trail.first; at <= last; ++at) trail.places.push_back(world_at(entity, static_cast<double>(at)));
  entity.trail = std::move(trail);
}

}  // namespace tidepool::detail
