#include "common/base/slot_pool.hpp"

#include "tidepool/ids.hpp"

namespace tidepool::detail {

void SlotPool::reshape(const Shape& shape) {
  shape_ = shape;
  warm_.clear();
  lingering_.clear();
  destroyed_ = {};
  cold_ = 0;
  next_index_ = shape.size;
  if (generations_.size() < shape.size) generations_.resize(shape.size, first_generation_ - 1);
  for (std::uint32_t index = 0; index < shape.size; ++index) warm_.push_back(index);
}

void SlotPool::resize(const Shape& shape, Tick now) {
  shape_ = shape;
  const auto make_inactive = [&](std::uint32_t index, Tick until) {
    if (index < shape.size) {
      warm_.push_back(index);
    } else {
      lingering_.push_back({index, until});
    }
  };
  const std::size_t was_warm = warm_.size();
  for (std::size_t left = lingering_.size(); left > 0; --left) {
    const Lingering slot = lingering_.front();
    lingering_.pop_front();
    make_inactive(slot.index, std::min(slot.until, now + shape.linger));
  }
  for (std::size_t left = was_warm; left > 0; --left) {
    const std::uint32_t index = warm_.front();
    warm_.pop_front();
    make_inactive(index, now + shape.linger);
  }
  cold_ = shape.size - std::min(shape.size, next_index_);
  for (auto gaps = destroyed_; !gaps.empty() && gaps.top() < shape.size; gaps.pop()) ++cold_;
}

std::uint32_t SlotPool::create() {
  std::uint32_t index = next_index_;
  if (!destroyed_.empty()) {
    index = destroyed_.top();
    destroyed_.pop();
  } else if (next_index_++ == generations_.size()) {
    generations_.push_back(first_generation_ - 1);
  }
  if (index < shape_.size) --cold_;
  return index;
}

std::uint32_t SlotPool::warm_one() {
  warm_.push_back(create());
  return warm_.back();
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
  } else {
    slot = {.index = create(), .created = true};
  }
  std::uint32_t& generation = generations_[slot.index];
  slot.generation = generation = generation % ActorId::kMaxGeneration + 1;
  ++active_;
  return slot;
}

bool SlotPool::release(std::uint32_t index, Tick now) {
  --active_;
  if (index < shape_.size) {
    warm_.push_back(index);
  } else if (shape_.linger > 0) {
    lingering_.push_back({index, now + shape_.linger});
  } else {
    destroyed_.push(index);
    return true;
  }
  return false;
}

std::optional<std::uint32_t> SlotPool::expire_one(Tick now) {
  if (lingering_.empty() || lingering_.front().until > now) return {};
  const std::uint32_t index = lingering_.front().index;
  lingering_.pop_front();
  destroyed_.push(index);
  return index;
}

void SlotPool::expire(Tick now) {
  while (expire_one(now)) {
  }
}

bool is_later_generation(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t ahead = (a - b) & ActorId::kMaxGeneration;
  return ahead != 0 && ahead <= ActorId::kMaxGeneration / 2;
}

}  // namespace tidepool::detail
