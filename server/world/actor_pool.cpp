#include "server/world/actor_pool.hpp"

#include <utility>

#include "server/world/memory.hpp"

namespace tidepool::detail {
namespace {

constexpr std::size_t kSpareEntitiesPerTick = 1024;
/// What the world and the systems keep for a slot in arrays, each of which is copied whole when it grows.
constexpr std::size_t kIndexBytesPerSlot = 96;
/// What systems and replication may allocate for each entity at once, when their arrays double.
constexpr std::size_t kLaterBytesPerEntity = 1536;
constexpr std::uint32_t kEntitiesBetweenMemoryChecks = 1024;

std::size_t row_bytes(const Archetype& archetype) { return sizeof(Entity) + archetype.initial.size() * sizeof(Word); }

}  // namespace

std::size_t ActorPool::bytes_to_warm(const Archetype& archetype, std::size_t size, std::size_t rows) {
  if (size <= rows) return 0;
  return (size - rows) * row_bytes(archetype) + size * (kIndexBytesPerSlot + archetype.lists.size() * sizeof(ListHead));
}

bool ActorPool::may_grow() const {
  const std::size_t entities = slots_.active();
  if (entities < stats_.high_water || (entities + 1) % kEntitiesBetweenMemoryChecks != 0) return true;
  // Systems and replication allocate for an entity later in the tick, when it is too late to refuse.
  return can_allocate(entities * (row_bytes(archetype_) + kLaterBytesPerEntity));
}

void ActorPool::reshape(const SlotPool::Shape& shape, Tick now) {
  if (slots_.active() == 0) {
    slots_.reshape(shape);
  } else {
    for (slots_.resize(shape, now); slots_.cold() > 0;) slots_.warm_one();
  }
  if (by_index_.size() < shape.size) by_index_.resize(shape.size);
  if (row_count_ < shape.size) add_rows(shape.size - row_count_);
  // Up to half are holes when a tick begins, and then every slot may be activated.
  order_.reserve(3 * std::size_t{shape.size});
  ended_.reserve(shape.size);
}

void ActorPool::add_rows(std::size_t count) {
  const std::size_t stride = archetype_.initial.size();
  Chunk& chunk = chunks_.emplace_back(Chunk{std::vector<Entity>(count), std::vector<Word>(count * stride)});
  // Backwards, so that they are taken in the order in which they lie in memory.
  for (std::size_t i = count; i-- > 0;) {
    Entity& entity = chunk.entities[i];
    entity.row = row_count_ + static_cast<std::uint32_t>(i);
    entity.words = chunk.words.data() + i * stride;
    free_rows_.push_back(&entity);
  }
  row_count_ += static_cast<std::uint32_t>(count);
  heads_.resize(row_count_ * archetype_.lists.size());
  if (archetype_.role == Role::item) local_data_.resize(row_count_);
}

/// The high water is above `max` in a pool that was rebuilt smaller, which ends all of its entities at once.
bool ActorPool::at_churn_limit() const {
  return ended_.size() >= std::max(slots_.shape().max, stats_.high_water) + kSpareEntitiesPerTick;
}

Entity& ActorPool::begin_entity(Tick now) {
  const SlotPool::Slot slot = *slots_.acquire();
  if (free_rows_.empty()) add_rows(std::max<std::size_t>(row_count_ / 8, 16));
  Entity& entity = *free_rows_.back();
  free_rows_.pop_back();
  entity = Entity{.id = {archetype_.number, slot.index, slot.generation},
                  .pool = this,
                  .active = true,
                  .row = entity.row,
                  .words = entity.words,
                  .born = now,
                  .place = static_cast<std::uint32_t>(order_.size())};
  std::ranges::copy(archetype_.initial, entity.words);
  for (const Archetype* list : archetype_.lists) head(entity, *list) = {};

  if (slot.index >= by_index_.size()) by_index_.resize(slot.index + 1);
  by_index_[slot.index] = &entity;
  order_.push_back(&entity);
  ++stats_.activations;
  stats_.overflows += slot.created ? 1 : 0;
  stats_.high_water = std::max(stats_.high_water, slots_.active());
  return entity;
}

void ActorPool::end_entity(Entity& entity, Tick now) {
  entity.active = false;
  slots_.release(entity.id.index(), now);
  by_index_[entity.id.index()] = nullptr;
  order_[entity.place] = nullptr;
  while (oldest_ < order_.size() && order_[oldest_] == nullptr) ++oldest_;
  ended_.push_back(&entity);
}

void ActorPool::finish_tick(Tick now, std::vector<LocalData>& discarded) {
  for (Entity* entity : ended_) {
    entity->id = {};
    entity->overrides.reset();
    entity->player.reset();
    if (!local_data_.empty()) discarded.push_back(std::exchange(local_data_[entity->row], {}));
    free_rows_.push_back(entity);
  }
  ended_.clear();
  slots_.expire(now);
  if (order_.size() > 2 * std::size_t{slots_.active()}) close_holes();
}

void ActorPool::close_holes() {
  std::erase(order_, nullptr);
  oldest_ = 0;
  for (std::size_t place = 0; place < order_.size(); ++place) order_[place]->place = static_cast<std::uint32_t>(place);
}

PoolStats ActorPool::stats() const {
  PoolStats stats = stats_;
  stats.active = slots_.active();
  stats.sleeping = slots_.inactive();
  return stats;
}

Entity* next_active(const ActorPool* pool, std::size_t& place, std::size_t end) {
  for (; place < end && place < pool->order_.size(); ++place) {
    if (Entity* entity = pool->order_[place]) return entity;
  }
  return nullptr;
}

}  // namespace tidepool::detail
