// The entities that have changed in this tick, which replication visits at the commit.
#pragma once

#include <span>

#include "server/world/entity.hpp"

namespace tidepool::detail {

class ChangeList {
 public:
  void reserve(std::size_t count) {
    changed_.reserve(count);
    changed_before_.reserve(count);
  }

  void mark(Entity& entity, DirtyFlags what) {
    if (entity.dirty == 0) {
      // Games change much the same entities in much the same order in every tick, so the next can be fetched early.
      if (const std::size_t soon = changed_.size() + kPrefetchAhead; soon < changed_before_.size())
        prefetch(changed_before_[soon]);
      changed_.push_back(&entity);
    }
    entity.dirty |= what;
  }

  /// Each is there once. Those that were deactivated can be read until `clear`.
  [[nodiscard]] std::span<Entity* const> entities() const { return changed_; }

  void clear() {
    // Backwards, since the last ones are still in the cache.
    for (std::size_t i = changed_.size(); i-- > 0;) {
      if (i >= kPrefetchAhead) prefetch(changed_[i - kPrefetchAhead]);
      changed_[i]->dirty = 0;
      if (!changed_[i]->active) changed_[i] = nullptr;
    }
    // Inactive ones would put the next tick's prefetching out of step.
    std::erase(changed_, nullptr);
    changed_before_.swap(changed_);
    changed_.clear();
  }

 private:
  static constexpr std::size_t kPrefetchAhead = 24;

  std::vector<Entity*> changed_, changed_before_;
};

}  // namespace tidepool::detail
