#include "gameplay/combat/pawns.hpp"

#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

StockPawns::StockPawns(SpatialIndex& index, const CombatConfig& config, HealthSystem& health_system,
                       CombatEvents& events)
    : world_(index.world()), config_(config), health_system_(health_system), events_(events), places_(index, config) {
  if (!config.pawns) return;
  pool_ = world_.find_pool(PoolId(config.pawns->pool));
  statuses_.reserve(world_.players().archetype(), world_.players().stats().sleeping);
}

void StockPawns::on_possessed(const Entity& player, bool has_pawn) {
  if (pool_ == nullptr) return;
  PawnStatus& status = statuses_[player];
  status.had_pawn = true;
  const bool comes_back = !has_pawn && config_.respawn;
  status.next_pawn =
      comes_back ? world_.tick() + world_.to_ticks(config_.respawn->delay) : std::numeric_limits<Tick>::max();
}

void StockPawns::end_match() {
  for (const Player player : world_.api().players()) {
    PawnStatus& status = statuses_[*Internals::entity(player)];
    status = {.spectating = status.spectating};
  }
}

void StockPawns::tick() {
  if (pool_ == nullptr) return;
  for (const Player player : world_.api().players()) {
    Entity& entity = *Internals::entity(player);
    const PawnStatus& status = statuses_.peek(entity);
    if (!status.entered || status.spectating) continue;
    // If the pool is full, the player is tried again in each tick.
    if (world_.tick() >= status.next_pawn && claim_room(*pool_)) (void)spawn(entity);
  }
}

Result<Actor> StockPawns::spawn(Entity& player) {
  if (pool_ == nullptr) return Error{ErrorCode::invalid_argument, "spawn_pawn needs the pawns rule: add [stock.pawns]"};
  const Player view(player);
  if (!view.entered()) return Error{ErrorCode::refused, "that player has not entered the match yet"};
  const bool respawn = config_.respawn && statuses_.peek(player).had_pawn;
  if (const std::optional<Actor> old = view.pawn()) old->deactivate();
  if (view.team() == 0 && config_.pawns->teams > 0) view.set_team(smallest_team());
  const auto spawned =
      world_.activate(*pool_, {.transform = places_.choose(pool_->archetype(), view.team()), .owner = view.id()});
  if (!spawned) return spawned.error();
  const Actor pawn(**spawned);
  view.possess(pawn);
  if (respawn) health_system_.protect(**spawned, config_.respawn->protection);
  events_.push(CombatEvents::PawnSpawn{view, pawn});
  return pawn;
}

Team StockPawns::smallest_team() const {
  std::array<std::uint32_t, 256> sizes{};
  for (const Player player : world_.api().players()) ++sizes[Internals::entity(player)->own_team];
  return static_cast<Team>(std::min_element(sizes.begin() + 1, sizes.begin() + 1 + config_.pawns->teams) -
                           sizes.begin());
}

}  // namespace tidepool::detail
