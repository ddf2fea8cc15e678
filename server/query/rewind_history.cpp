#include "server/query/rewind_history.hpp"

#include "server/world/placement.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

/// A layer with more active bodies grows as it goes, and keeps what it has grown.
constexpr std::size_t kMostReservedTrails = 16'384;

bool jumped_in_this_tick(const Entity& actor) {
  for (const Entity* part = &actor; part != nullptr; part = part->parent) {
    if ((part->dirty & dirty_flag::kTeleported) != 0) return true;
  }
  return false;
}

bool is_or_hangs_from(const Entity& actor, const Entity* above) {
  for (const Entity* part = &actor; part != nullptr; part = part->parent) {
    if (part == above) return true;
  }
  return false;
}

}  // namespace

Vec3 watch_place(Entity& actor) {
  // It moves with all that it hangs from, shaped or not.
  for (Entity* above = &actor; above != nullptr; above = above->parent) above->watched = true;
  return world_transform(actor).position;
}

RewindHistory::RewindHistory(Tick reach) : reach_(reach), ring_size_(std::bit_ceil(static_cast<std::size_t>(reach))) {}

void RewindHistory::reserve(std::size_t count) {
  if (reach_ == 0) return;
  count = std::min(count, kMostReservedTrails);
  trails_.reserve(count);
  rings_.reserve(count * ring_size_);
  free_rings_.reserve(count);
  stale_.reserve(count);
  if (searches_ == 0) tree_.reserve(count * kBoxes);
}

std::size_t RewindHistory::bytes_to_reserve(std::size_t count) const {
  const std::size_t each = sizeof(RewindTrack) + ring_size_ * sizeof(Place) + kBoxes * BoxTree::kBytesPerItem;
  return reach_ == 0 ? 0 : std::min(count, kMostReservedTrails) * each;
}

void RewindHistory::begin(Item item, Entity& entity, const Capsule& shape) {
  if (reach_ == 0) return;
  if (item >= trails_.size()) {
    trails_.resize(item + 1);
    // Now, so that no query has to.
    if (searches_ == 0) tree_.reserve(trails_.capacity() * kBoxes);
  }
  RewindTrack& trail = trails_[item];
  trail = {.entity = &entity, .radius = shape.radius, .half_line = shape.half_line, .stale = trail.stale};
}

void RewindHistory::end(Item item) {
  if (reach_ == 0) return;
  RewindTrack& trail = trails_[item];
  if (trail.ring != kNoRing) free_rings_.push_back(trail.ring);
  trail = {.stale = trail.stale};
}

void RewindHistory::mark(Item item) {
  if (reach_ > 0 && !std::exchange(trails_[item].stale, true)) stale_.push_back(item);
}

RewindHistory::Place RewindHistory::next_place(const RewindTrack& trail, Vec3 centre) {
  const Entity& entity = *trail.entity;
  const Vec3 way = centre - trail.newest.centre;
  // A chain of huge scales can overflow, and there is no way to or from such a place.
  const bool jumped = jumped_in_this_tick(entity) || !is_finite(way);
  return {centre, trail.newest.leg + (jumped && trail.first != kNever ? 1U : 0U)};
}

std::uint32_t RewindHistory::take_ring() {
  if (free_rings_.empty()) {
    rings_.resize(rings_.size() + ring_size_);
    return static_cast<std::uint32_t>(rings_.size() / ring_size_ - 1);
  }
  const std::uint32_t ring = free_rings_.back();
  free_rings_.pop_back();
  return ring;
}

void RewindHistory::record(Item item, Tick now) {
  RewindTrack& trail = trails_[item];
  if (trail.last == now) return;
  const Place place = next_place(trail, world_transform(*trail.entity).position);
  const Vec3 went =
      trail.first != kNever && place.leg == trail.newest.leg ? place.centre - trail.newest.centre : Vec3{};
  const Vec3 goes = trail.entity->velocity * world_of(*trail.entity).front().dt();
  if (std::max(dot(went, went), dot(goes, goes)) > 4 * trail.radius * trail.radius) fast_until_ = now + reach_ + 1;
  if (trail.first == kNever) {
    trail.first = now;
  } else if (place.centre == trail.newest.centre && place.leg == trail.newest.leg) {
    return;
  } else {
    if (trail.ring == kNoRing) trail.ring = take_ring();
    for (Tick tick = std::max(trail.last, now - reach_); tick < now; ++tick) rings_[slot(trail, tick)] = trail.newest;
  }
  trail.last = now;
  trail.newest = place;
  mark(item);
}

std::optional<RewindHistory::Place> RewindHistory::place_at(const RewindTrack& trail, const Moment& moment) const {
  if (!trail.placed) return {};
  Place place = trail.present;
  if (moment.pawn == nullptr || !is_or_hangs_from(*trail.entity, moment.pawn)) {
    if (moment.tick < trail.first) return {};
    place = recorded(trail, moment.tick);
    const Place& next = moment.tick + 1 == moment.now ? trail.present : recorded(trail, moment.tick + 1);
    if (next.leg == place.leg) place.centre = lerp(place.centre, next.centre, moment.share);
  }
  return is_finite(place.centre) ? std::optional(place) : std::nullopt;
}

std::optional<Vec3> RewindHistory::centre(Item item, const Moment& moment) const {
  const std::optional<Place> place = place_at(trails_[item], moment);
  return place ? std::optional(place->centre) : std::nullopt;
}

std::optional<std::pair<Vec3, Vec3>> RewindHistory::next_move(Item item, Moment moment) const {
  const RewindTrack& trail = trails_[item];
  const bool to_present = moment.tick + 1 == moment.now;
  // What the rules or a player move has not yet had its turn in this tick, so its latest move is the one before.
  if (to_present && reach_ > 1 && trail.present.centre == trail.newest.centre) --moment.tick;
  const std::optional<Place> from = place_at(trail, moment);
  const std::optional<Place> to = ++moment.tick == moment.now ? trail.present : place_at(trail, moment);
  return from && to && from->leg == to->leg ? std::optional(std::pair(from->centre, to->centre)) : std::nullopt;
}

void RewindHistory::catch_up(Tick now) {
  for (const Item item : stale_) {
    RewindTrack& trail = trails_[item];
    trail.stale = false;
    trail.placed = trail.entity != nullptr;
    if (trail.placed) trail.present = next_place(trail, watch_place(*trail.entity));
    fit_boxes(item, now);
  }
  stale_.clear();
}

/// Boxes are not shrunk as their places go out of reach, since that would be work for what stands still.
void RewindHistory::fit_boxes(Item item, Tick now) {
  const RewindTrack& trail = trails_[item];
  std::array<std::optional<Bounds>, kBoxes> spans;
  const auto cover = [&](const Place& place) {
    if (!is_finite(place.centre)) return;
    std::optional<Bounds>& span = spans[place.leg % kBoxes];
    span = span ? Bounds{lesser(span->min, place.centre), greater(span->max, place.centre)}
                : Bounds{place.centre, place.centre};
  };
  if (trail.placed) cover(trail.present);
  if (trail.first != kNever) cover(trail.newest);
  for (Tick tick = std::max(trail.first, now - reach_); tick < trail.last; ++tick) cover(rings_[slot(trail, tick)]);

  const Vec3 extent = Capsule{{}, trail.radius, trail.half_line}.box().max;
  for (std::uint32_t i = 0; i < kBoxes; ++i) {
    if (const std::optional<Bounds>& span = spans[i]) {
      tree_.place(item * kBoxes + i, {span->min - extent, span->max + extent});
    } else {
      tree_.remove(item * kBoxes + i);
    }
  }
}

}  // namespace tidepool::detail
