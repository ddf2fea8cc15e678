#include "gameplay/ai/ai_system.hpp"

#include <algorithm>

#include "common/base/reserve.hpp"
#include "gameplay/ai/tree_executor.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::detail {

static_assert(std::is_trivially_destructible_v<AiState>, "its block is given back with no more ado");

std::size_t largest_block(std::span<const Tree> trees) {
  std::size_t bytes = 0;
  for (const Tree& tree : trees) bytes = std::max(bytes, tree.fresh.size() + sizeof(std::byte*));
  return bytes;
}

AiSystem::AiSystem(WorldState& world, std::vector<Tree> trees, const AiConfig& config) : world_(world) {
  take_trees(std::move(trees), config);
}

void AiSystem::take_trees(std::vector<Tree> trees, const AiConfig& config) {
  trees_ = std::move(trees);
  pool_trees_ = config.pool_trees;
  pool_spacings_ = config.pool_spacings;
  blocks_.clear();
  for (const Tree& tree : trees_) blocks_.emplace_back(tree.fresh.size());
  for (PoolAiStates& minds : pools_) minds.warm_blocks = 0;
  take_pools();
}

std::vector<AiState*> AiSystem::active_minds() const {
  std::vector<AiState*> all;
  for (ActorPool* pool : thinking_) {
    for (const Actor actor : pool->range<Actor>()) {
      if (AiState* mind = mind_of(*Internals::entity(actor))) all.push_back(mind);
    }
  }
  return all;
}

void AiSystem::replace_trees(std::vector<Tree> trees, const AiConfig& config) {
  // A leaf that is stopped may begin or end lives. Those that begin have run nothing.
  for (AiState* mind : active_minds()) drop_tree(*mind);
  retire_ended();
  const std::vector<Tree> former = std::exchange(trees_, {});
  const std::vector<AiState*> minds = active_minds();
  std::vector<bool> had_own;
  had_own.reserve(minds.size());
  for (const AiState* mind : minds) had_own.push_back(mind->wanted != pools_[mind->id.pool_number()].tree);

  take_trees(std::move(trees), config);
  for (std::size_t i = 0; i < minds.size(); ++i) {
    AiState& mind = *minds[i];
    const PoolAiStates& pool = pools_[mind.id.pool_number()];
    const Tree* own = had_own[i] && mind.wanted != nullptr ? find_tree(mind.wanted->name) : nullptr;
    if (!had_own[i] || mind.wanted != nullptr) mind.wanted = own != nullptr ? own : pool.tree;
    mind.changes_tree = true;
    mind.build = pool.build;
  }
}

void AiSystem::take_pools() {
  const Catalog& catalog = world_.catalog();
  pools_.resize(catalog.pool_count());
  for (const PoolDesc& desc : catalog.manifest().pools) {
    ActorPool* pool = world_.find_pool(PoolId(desc.name));
    PoolAiStates& minds = pools_[pool->archetype().number];
    minds.thinks = desc.kind == PoolKind::ai;
    pool->hooks().steerer = minds.thinks ? this : nullptr;
    if (!minds.thinks) continue;
    if (std::ranges::count(thinking_, pool) == 0) thinking_.push_back(pool);
    const auto given = std::ranges::find(pool_trees_, desc.name, &PoolTree::pool);
    minds.tree = given != pool_trees_.end() ? find_tree(given->tree) : nullptr;
    minds.build = physique_of(desc);
    if (minds.tree != nullptr && desc.size > minds.warm_blocks)
      blocks_of(*minds.tree).add(desc.size - std::exchange(minds.warm_blocks, desc.size));
    if (desc.size <= minds.warm) continue;
    const std::uint32_t more = desc.size - std::exchange(minds.warm, desc.size);
    minds_.add(more);
    minds.by_row.resize(minds.by_row.size() + more);
  }
  constexpr std::size_t kMostReservedEnds = 16'384;
  std::size_t warm = 0;
  for (const PoolAiStates& minds : pools_) warm += minds.warm;
  ended_.reserve(std::min(warm, kMostReservedEnds));
  steering_.reserve(std::min(warm, kMostReservedEnds));
}

std::size_t AiSystem::bytes_to_warm(const Manifest& next) const {
  std::size_t more = 0;
  for (const PoolDesc& desc : next.pools) {
    const ActorPool* pool = world_.find_pool(PoolId(desc.name));
    const std::uint32_t warm = pool != nullptr ? pools_[pool->archetype().number].warm : 0;
    if (desc.kind == PoolKind::ai && desc.size > warm) more += desc.size - warm;
  }
  return more * (sizeof(AiState) + largest_block(trees_));
}

Physique AiSystem::physique_of(const PoolDesc& pool) const {
  constexpr float kShapelessSpacing = 0.8F;
  const auto given = std::ranges::find(pool_spacings_, pool.name, &PoolSpacing::pool);
  const float width = pool.shape.radius > 0 ? 2 * pool.shape.radius : kShapelessSpacing;
  return {.spacing = given != pool_spacings_.end() ? given->spacing : width, .lift = lift_of(pool.shape)};
}

const Tree* AiSystem::find_tree(std::string_view name) const {
  const auto found = std::ranges::find(trees_, name, &Tree::name);
  return found != trees_.end() ? &*found : nullptr;
}

AiState* AiSystem::mind_of(const Entity& entity) const {
  const PoolAiStates& minds = pools_[entity.id.pool_number()];
  return minds.thinks ? minds.by_row[entity.row] : nullptr;
}

AiState* AiSystem::find_mind(ActorId id) const {
  const Entity* entity = world_.find_actor(id);
  return entity != nullptr ? mind_of(*entity) : nullptr;
}

void AiSystem::on_activated(Entity& actor) {
  PoolAiStates& minds = pools_[actor.id.pool_number()];
  if (!minds.thinks) return;
  if (actor.row >= minds.by_row.size()) minds.by_row.resize(actor.row + 1);
  minds.by_row[actor.row] =
      new (minds_.take()) AiState{.id = actor.id, .entity = &actor, .wanted = minds.tree, .build = minds.build};
}

void AiSystem::on_deactivated(Entity& actor) {
  if (AiState* mind = mind_of(actor)) ended_.push_back(mind);
}

bool AiSystem::move_pushed(Entity& actor) {
  AiState* mind = mind_of(actor);
  return mind != nullptr && steering_.move_pushed(*mind);
}

void AiSystem::after_rules() {
  retire_ended();
  steering_.start_tick();
  // NOLINTNEXTLINE(modernize-loop-convert): a leaf may add pools.
  for (std::size_t i = 0, count = thinking_.size(); i < count; ++i) {
    for (const Actor actor : thinking_[i]->range<Actor>()) {
      if (AiState* mind = mind_of(*Internals::entity(actor))) think(*mind);
    }
  }
}

void AiSystem::think(AiState& mind) {
  Entity& entity = *mind.entity;
  if (!std::exchange(mind.has_home, true)) mind.home = Actor(entity).position();
  if (std::exchange(mind.changes_tree, false)) {
    const Tree* next = mind.wanted;
    drop_tree(mind);
    mind.tree = next;
    if (next != nullptr) std::ranges::copy(next->fresh, mind.block = blocks_of(*next).take());
  }
  mind.wish = {};
  const bool alive = world_.front().combat().alive(mind.id);
  if (mind.tree != nullptr) {
    TreeExecutor thought(world_.front(), mind);
    if (!alive) {
      thought.stop();
    } else if (!mind.paused) {
      thought.think();
    }
  }
  if (!entity.active) return;
  if (alive) {
    steering_.steer(mind, mind.tree != nullptr && !mind.paused);
  } else {
    Steering::halt(mind);
  }
}

void AiSystem::drop_tree(AiState& mind) {
  if (mind.tree == nullptr) return;
  TreeExecutor(world_.front(), mind).stop();
  blocks_of(*mind.tree).give_back(mind.block);
  mind.tree = nullptr;
}

void AiSystem::retire_ended() {
  while (!ended_.empty()) {
    AiState& mind = *ended_.front();
    ended_.pop_front();
    drop_tree(mind);
    mind.id = {};
    minds_.give_back(&mind);
  }
}

}  // namespace tidepool::detail
