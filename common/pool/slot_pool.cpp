#include "common/pool/slot_pool.hpp"

#include "tidepool/ids.hpp"

namespace tidepool::detail {

void SlotPool::reshape(const Shape& shape) {
  shape_ = shape;
  warm_.clear();
  lingering_.clear();
  destroyed_ = {};
  next_index_ = shape.size;
  if (generations_.size() < shape.size) generations_.resize(shape.size, first_generation_ - 1);
  for (std::uint32_t index = 0; index < shape.size; ++index) warm_.push_back(index);
}

std::optional<SlotPool::Slot> SlotPool::acquire() {
  if (active_ >= shape_.max) return {};
  Slot slot;
  if (!warm_.empty()) {
    slot.index = warm_.front();
    warm_.pop_front();
  } else if (!lingering_.empty()) {
    slot.index = lingering_.back().index;
    lingering_.pop_back();
  } else if (!destroyed_.empty()) {
    slot = {.index = destroyed_.top(), .created = true};
    destroyed_.pop();
  } else {
    slot = {.index = next_index_++, .created = true};
    if (slot.index == generations_.size()) generations_.push_back(first_generation_ - 1);
  }
  std::uint32_t& generation = generations_[slot.index];
  slot.generation = generation = generation % ActorId::kMaxGeneration + 1;
  ++active_;
  return slot;
}

void SlotPool::release(std::uint32_t index, Tick now) {
  --active_;
  if (index < shape_.size) {
    warm_.push_back(index);
  } else if (shape_.linger > 0) {
    lingering_.push_back({index, now + shape_.linger});
  } else {
    destroyed_.push(index);
  }
}

void SlotPool::expire(Tick now) {
  while (!lingering_.empty() && lingering_.front().until <= now) {
    destroyed_.push(lingering_.front().index);
    lingering_.pop_front();
  }
}

bool is_later_generation(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t ahead = (a - b) & ActorId::kMaxGeneration;
  return ahead != 0 && ahead <= ActorId::kMaxGeneration / 2;
}

}  // namespace tidepool::detail
