// Tracks which slots of a pool exist and which are active. The caller stores their contents.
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
    Tick linger = 0;  ///< How long a dynamic slot may stay inactive. Zero destroys it at once.
  };

  struct Slot {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    bool created = false;  ///< The slot was created by this call.
  };

  explicit SlotPool(std::uint32_t first_generation = 1) : first_generation_(first_generation) {}

  /// Resets the pool to a new shape. No slot may be active. Generations continue from where they were.
  void reshape(const Shape& shape);
  /// Changes the shape and keeps every slot, active or not. Warm slots that do not exist yet are cold: `warm_one` or
  /// `acquire` creates them. Inactive slots beyond the new warm size begin to linger.
  void resize(const Shape& shape, Tick now);
  /// Creates a cold slot, inactive, and returns its index. There must be one.
  std::uint32_t warm_one();

  /// Nothing if `max` slots are active.
  std::optional<Slot> acquire();
  /// `index` must be active. Returns true if the slot was destroyed instead of kept for reuse.
  bool release(std::uint32_t index, Tick now);
  /// Destroys one dynamic slot whose linger is over, and gives its index.
  std::optional<std::uint32_t> expire_one(Tick now);
  /// Destroys every dynamic slot whose linger is over.
  void expire(Tick now);

  [[nodiscard]] std::uint32_t active() const { return active_; }
  [[nodiscard]] std::uint32_t inactive() const { return static_cast<std::uint32_t>(warm_.size() + lingering_.size()); }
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
  /// Reused oldest first, so that a late packet about a short-lived entity seldom finds its slot reused.
  Ring<std::uint32_t> warm_;
  /// Reused newest first, so that the others can expire.
  Ring<Lingering> lingering_;
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> destroyed_;
};

/// Whether generation `a` is later than `b`, allowing for wraparound.
bool is_later_generation(std::uint32_t a, std::uint32_t b);

}  // namespace tidepool::detail
