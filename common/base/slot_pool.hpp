// Which slots of a pool exist and which sleep. What is in them is the user's business.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "common/base/ring.hpp"
#include "tidepool/time.hpp"

namespace tidepool::detail {

class SlotPool {
 public:
  struct Shape {
    std::uint32_t size = 0;  ///< Warm slots, which have the lowest indices and are never destroyed.
    std::uint32_t max = 0;
    Tick linger = 0;  ///< How long a dynamic slot may sleep. Zero destroys it at once.
  };

  struct Slot {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    bool created = false;  ///< The slot was made for it.
  };

  explicit SlotPool(std::uint32_t first_generation = 1) : first_generation_(first_generation) {}

  /// Starts again with a new shape. No slot may be active. Generations go on from where they were.
  void reshape(const Shape& shape);
  /// Takes a new shape and keeps every slot, active or not. Warm slots that do not exist yet are cold: `warm_one` or
  /// `acquire` makes them. Sleeping slots that are warm no more begin to linger.
  void resize(const Shape& shape, Tick now);
  /// Makes a cold slot, asleep, and gives its index. There must be one.
  std::uint32_t warm_one();

  /// Nothing if `max` slots are active.
  std::optional<Slot> acquire();
  /// `index` must be active. True if the slot was destroyed, and does not sleep.
  bool release(std::uint32_t index, Tick now);
  /// Destroys one dynamic slot whose linger is over, and gives its index.
  std::optional<std::uint32_t> expire_one(Tick now);
  /// Destroys them all.
  void expire(Tick now);

  [[nodiscard]] std::uint32_t active() const { return active_; }
  [[nodiscard]] std::uint32_t sleeping() const { return static_cast<std::uint32_t>(warm_.size() + lingering_.size()); }
  [[nodiscard]] std::uint32_t cold() const { return cold_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }

 private:
  struct Lingering {
    std::uint32_t index = 0;
    Tick until = 0;
  };

  /// The lowest index that has no slot.
  std::uint32_t create();

  Shape shape_;
  std::uint32_t first_generation_;
  std::uint32_t active_ = 0;
  std::uint32_t cold_ = 0;
  std::uint32_t next_index_ = 0;
  std::vector<std::uint32_t> generations_;
  /// The one that has slept longest wakes first, so that late news of a short life seldom meets the slot's next one.
  Ring<std::uint32_t> warm_;
  /// The one that has slept least wakes first, so that the others can expire.
  Ring<Lingering> lingering_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> destroyed_;
};

/// Whether `a` is a later life of a slot than `b`, across the wrap.
bool is_later_generation(std::uint32_t a, std::uint32_t b);

}  // namespace tidepool::detail
