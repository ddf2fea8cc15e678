#include "client/scene/object_pool.hpp"

#include <utility>

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

std::uint32_t slot_of(LocalId id) { return ActorId(static_cast<std::uint64_t>(id)).index(); }

}  // namespace

void ObjectPool::configure(const LocalPoolOptions& options, bool is_override) {
  if (overridden_ && !is_override) return;
  overridden_ = is_override;
  options_ = options;
  failing_ = false;
  const auto linger = static_cast<Tick>(std::ceil(std::max(options.overflow_linger, 0.0) * 1e9));
  slots_.resize({options.size, *options.max, linger}, now_);
}

EngineObject ObjectPool::create() {
  const EngineObject object = engine_.create({asset_, options_.kind, options_.effect_system});
  failing_ = object == 0;
  ++(failing_ ? stats_.failures : stats_.created);
  return object;
}

void ObjectPool::destroy(EngineObject object) {
  if (object == 0) return;
  ++stats_.destroyed;
  engine_.destroy(object);
}

ObjectPool::Place& ObjectPool::place_at(std::uint32_t index) {
  if (index >= places_.size()) places_.resize(index + 1);
  return places_[index];
}

void ObjectPool::warm_one() {
  const EngineObject object = create();
  if (object != 0 && slots_.cold() > 0) {
    place_at(slots_.warm_one()).object = object;
  } else {
    destroy(object);
  }
}

void ObjectPool::expire() {
  while (const auto index = slots_.expire_one(now_)) destroy(std::exchange(places_[*index].object, 0));
}

void ObjectPool::clear() {
  // With no room, nothing that the engine does meanwhile can take an object.
  slots_.resize({}, now_);
  while (oldest_ != kNone) release(places_[oldest_].use);
  expire();
  configure(options_, overridden_);
}

Error ObjectPool::refuse() {
  ++stats_.refusals;
  return {ErrorCode::pool_full, "the local pool of " + quote(asset_) + " has " + number(slots_.active()) +
                                    " objects in use: raise its max, or set when_full to recycle"};
}

Result<LocalObject> ObjectPool::acquire() {
  if (full() && options_.when_full == WhenFull::recycle) {
    // More than one, if `max` has been lowered.
    for (std::uint32_t left = slots_.active(); left > 0 && full() && oldest_ != kNone; --left) {
      ++stats_.recycled;
      release(places_[oldest_].use);
    }
  }
  if (full()) return refuse();

  EngineObject spare = 0;
  if (slots_.inactive() == 0) {
    spare = create();
    if (spare == 0) return Error{ErrorCode::refused, "the engine could not create an object of " + quote(asset_)};
    ++stats_.created_late;
  }
  const std::optional<SlotPool::Slot> slot = slots_.acquire();
  if (!slot) {
    destroy(spare);
    return refuse();
  }
  Place& place = place_at(slot->index);
  const LocalObject taken{LocalId{ActorId(number_, slot->index, slot->generation).bits()},
                          slot->created ? std::exchange(spare, 0) : place.object};
  place = {.object = taken.object, .use = taken.id, .older = newest_};
  (newest_ != kNone ? places_[newest_].newer : oldest_) = slot->index;
  newest_ = slot->index;
  ++stats_.activations;
  stats_.high_water = std::max(stats_.high_water, slots_.active());
  destroy(spare);
  return taken;
}

bool ObjectPool::show(LocalId id) {
  const EngineObject object = find(id);
  if (object == 0 || std::exchange(places_[slot_of(id)].shown, true)) return false;
  engine_.show(object);
  return true;
}

bool ObjectPool::release(LocalId id) {
  const EngineObject object = find(id);
  if (object == 0) return false;
  const std::uint32_t index = slot_of(id);
  Place& place = places_[index];
  (place.older != kNone ? places_[place.older].newer : oldest_) = place.newer;
  (place.newer != kNone ? places_[place.newer].older : newest_) = place.older;
  const bool shown = std::exchange(place, {.object = object}).shown;
  // The slot stays taken meanwhile, so that the object is not handed out before it is hidden.
  if (shown) engine_.hide(object);
  if (slots_.release(index, now_)) destroy(std::exchange(places_[index].object, 0));
  return true;
}

EngineObject ObjectPool::find(LocalId id) const {
  const std::uint32_t index = slot_of(id);
  return index < places_.size() && places_[index].use == id ? places_[index].object : 0;
}

LocalPoolStats ObjectPool::stats() const {
  LocalPoolStats stats = stats_;
  stats.active = slots_.active();
  stats.sleeping = slots_.inactive();
  stats.cold = slots_.cold();
  return stats;
}

}  // namespace tidepool::detail
