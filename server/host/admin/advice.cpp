// Advises a size for each pool, from its use so far.
#include "server/host/admin/snapshot.hpp"

namespace tidepool::detail {

PoolDesc advised(const PoolSnapshot& pool) {
  PoolDesc desc = pool.desc;
  // A pool that was never used may be for a part of the game that nobody has reached.
  if (pool.stats.high_water == 0) return desc;
  const std::uint32_t max = desc.max_slots();
  // After a refusal the high-water mark shows only the limit, not the need. Recycling at the limit is intended.
  const bool was_short = pool.stats.refusals > 0 && pool.stats.high_water >= max;
  desc.max = was_short ? std::min(2 * max, limits::kMaxPoolSlots) : max;
  desc.size = std::min({pool.stats.high_water + (pool.stats.high_water + 3) / 4, *desc.max, limits::kMaxPoolSize});
  return desc;
}

}  // namespace tidepool::detail
