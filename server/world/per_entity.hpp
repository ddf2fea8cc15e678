// A side table in which a system keeps its own data for each entity.
#pragma once

#include <vector>

#include "server/world/actor_pool.hpp"

namespace tidepool::detail {

/// Each entity starts with a fresh `T`, so nothing carries over and a deactivation costs nothing.
template <class T>
class PerEntity {
 public:
  void reserve(const Archetype& pool, std::size_t rows) {
    if (pool.number >= pools_.size()) pools_.resize(pool.number + 1);
    if (rows > pools_[pool.number].size()) pools_[pool.number].resize(rows);
  }

  /// Lasts until another entity is asked for.
  T& operator[](const Entity& entity) {
    reserve(entity.pool->archetype(), entity.row + 1);
    Slot& slot = pools_[entity.id.pool_number()][entity.row];
    if (slot.id != entity.id) slot = {entity.id, {}};
    return slot.value;
  }

  /// Without making room for it.
  [[nodiscard]] const T& peek(const Entity& entity) const {
    static constexpr T kFresh{};
    const std::uint32_t pool = entity.id.pool_number();
    const bool known =
        pool < pools_.size() && entity.row < pools_[pool].size() && pools_[pool][entity.row].id == entity.id;
    return known ? pools_[pool][entity.row].value : kFresh;
  }

 private:
  struct Slot {
    ActorId id{};
    T value{};
  };

  std::vector<std::vector<Slot>> pools_;
};

}  // namespace tidepool::detail
