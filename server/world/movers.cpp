#include "server/world/movers.hpp"

#include "server/world/actor_pool.hpp"
#include "server/world/placement.hpp"
#include "server/world/world_system.hpp"

namespace tidepool::detail {

void Movers::move(Tick now, float dt) {
  auto kept = movers_.begin();
  for (Mover mover : movers_) {
    Entity& entity = *mover.entity;
    if (entity.id != mover.id) continue;
    entity.in_movers = entity.active && entity.velocity != Vec3{};
    if (!entity.in_movers) continue;
    if (entity.born < now && (!entity.driven || entity.parent != nullptr)) {
      WorldSystem* steerer = entity.pushed ? entity.pool->hooks().steerer : nullptr;
      if (steerer == nullptr || !steerer->move_pushed(entity)) drift(entity, dt, mover.remainder);
    }
    *kept++ = mover;
  }
  movers_.erase(kept, movers_.end());
}

}  // namespace tidepool::detail
