#include "server/systems/combat/pawns.hpp"

#include "server/systems/combat/shared.hpp"

namespace tidepool::detail {
namespace {

/// Draws that are made, beyond one for each spawn point, before a pawn is put on top of somebody.
constexpr std::size_t kSpareSpawnDraws = 8;
/// The share of the world's width, about its middle, in which pawns start when there is no spawn point.
constexpr float kOpenSpawnShare = 0.9F;

}  // namespace

StockPawns::StockPawns(SpatialIndex& index, const CombatConfig& config, Vitals& vitals, CombatNews& news)
    : world_(index.world()), index_(index), config_(config), vitals_(vitals), news_(news) {
  if (!config.pawns) return;
  pool_ = world_.find_pool(PoolId(config.pawns->pool));
  standings_.reserve(world_.players().archetype(), world_.players().stats().sleeping);
  candidates_.reserve(config.pawns->spawn_points.size() + 1);
}

void StockPawns::on_possessed(const Life& player, bool has_pawn) {
  if (pool_ == nullptr) return;
  Standing& standing = standings_[player];
  standing.had_pawn = true;
  const bool comes_back = !has_pawn && config_.respawn;
  standing.next_pawn =
      comes_back ? world_.tick() + world_.to_ticks(config_.respawn->delay) : std::numeric_limits<Tick>::max();
}

void StockPawns::tick() {
  if (pool_ == nullptr) return;
  for (const Player player : world_.front().players()) {
    Life& life = *Internals::life(player);
    const Standing& standing = standings_.peek(life);
    // One that finds the pool full is tried again in each tick.
    if (world_.tick() >= standing.next_pawn && !standing.spectating && claim_room(*pool_)) (void)spawn(life);
  }
}

Result<Actor> StockPawns::spawn(Life& player) {
  if (pool_ == nullptr) return Error{ErrorCode::invalid_argument, "spawn_pawn needs the pawns rule: add [stock.pawns]"};
  const Player view(player);
  const bool respawn = config_.respawn && standings_.peek(player).had_pawn;
  if (const std::optional<Actor> old = view.pawn()) old->deactivate();
  if (view.team() == 0 && config_.pawns->teams > 0) view.set_team(smallest_team());
  const auto spawned = world_.activate(*pool_, {.transform = choose_place(view.team()), .owner = view.id()});
  if (!spawned) return spawned.error();
  const Actor pawn(**spawned);
  view.possess(pawn);
  if (respawn) vitals_.protect(**spawned, config_.respawn->protection);
  news_.tell(CombatNews::PawnSpawn{view, pawn});
  return pawn;
}

Team StockPawns::smallest_team() const {
  std::array<std::uint32_t, 256> sizes{};
  for (const Player player : world_.front().players()) ++sizes[Internals::life(player)->own_team];
  return static_cast<Team>(std::min_element(sizes.begin() + 1, sizes.begin() + 1 + config_.pawns->teams) -
                           sizes.begin());
}

Transform StockPawns::draw_place(const PawnsRule::SpawnPoint* point) {
  Random& random = world_.random();
  const float turn = random.between(-kPi, kPi);
  if (point == nullptr) {
    const auto [min, max] = world_.catalog().manifest().bounds;
    const Vec3 reach = (max - min) * (kOpenSpawnShare / 2);
    const Vec3 offset{random.between(-reach.x, reach.x), random.between(-reach.y, reach.y), 0};
    return {index_.level().nearest_free((min + max) * Vec3{0.5F, 0.5F, 0} + offset), Quat::from_yaw(turn)};
  }
  const Vec3 offset = Vec3{std::cos(turn), std::sin(turn), 0} * (point->radius * std::sqrt(random.between(0, 1)));
  return {index_.level().nearest_free(point->position + offset), Quat::from_yaw(point->yaw)};
}

Transform StockPawns::choose_place(Team team) {
  candidates_.clear();
  for (const bool any_team : {false, true}) {
    for (const PawnsRule::SpawnPoint& point : config_.pawns->spawn_points) {
      if (any_team || point.team == 0 || point.team == team) candidates_.push_back(&point);
    }
    if (!candidates_.empty()) break;
  }
  if (candidates_.empty()) candidates_.push_back(nullptr);

  const float room = world_.catalog().desc(pool_->archetype()).shape.radius;
  const std::size_t first = world_.random().below(static_cast<std::uint32_t>(candidates_.size()));
  Transform place;
  for (std::size_t draw = 0; draw < candidates_.size() + kSpareSpawnDraws; ++draw) {
    place = draw_place(candidates_[(first + draw) % candidates_.size()]);
    if (!index_.front().nearest(place.position, room)) break;
  }
  return place;
}

}  // namespace tidepool::detail
