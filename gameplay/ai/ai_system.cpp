#include "gameplay/ai/ai_system.hpp"

#include <algorithm>

#include "gameplay/ai/tree_executor.hpp"
#include "tidepool/combat.hpp"

namespace tidepool::detail {

static_assert(std::is_trivially_destructible_v<AiState>, "its block is given back with no more ado");

std::size_t largest_block(std::span<const Tree> trees) {
  std::size_t bytes = 0;
  for (const Tree& tree : trees) bytes = std::max(bytes, tree.initial_memory.size() + sizeof(std::byte*));
  return bytes;
}

AiSystem::AiSystem(World& world, std::vector<Tree> trees, const GameConfig& game) : world_(world), steering_(world) {
  for (const SolidPool& solid : game.solid_pools) steering_.solids().add_pool(PoolId(solid.pool));
  take_trees(std::move(trees), game.ai);
}

void AiSystem::take_trees(std::vector<Tree> trees, const AiConfig& config) {
  trees_ = std::move(trees);
  pool_trees_ = config.pool_trees;
  pool_spacings_ = config.pool_spacings;
  blocks_.clear();
  for (const Tree& tree : trees_) blocks_.emplace_back(tree.initial_memory.size());
  for (PoolAiStates& pool_states : pools_) pool_states.warm_blocks = 0;
  take_pools();
}

std::vector<AiState*> AiSystem::active_states() const {
  std::vector<AiState*> all;
  for (const PoolId pool : thinking_) {
    for (const Actor actor : world_.actors(pool)) {
      if (AiState* ai = state_of(actor)) all.push_back(ai);
    }
  }
  return all;
}

void AiSystem::replace_trees(std::vector<Tree> trees, const AiConfig& config) {
  // Stopping a leaf may activate or deactivate actors. Those that it activates have no running leaves.
  for (AiState* ai : active_states()) drop_tree(*ai);
  while (!ended_.empty()) retire_next();
  const std::vector<Tree> former = std::exchange(trees_, {});
  const std::vector<AiState*> pool_states = active_states();
  std::vector<bool> had_own;
  had_own.reserve(pool_states.size());
  for (const AiState* ai : pool_states) had_own.push_back(ai->wanted != pools_[ai->id.pool_number()].tree);

  take_trees(std::move(trees), config);
  for (std::size_t i = 0; i < pool_states.size(); ++i) {
    AiState& ai = *pool_states[i];
    const PoolAiStates& pool = pools_[ai.id.pool_number()];
    const Tree* own = had_own[i] && ai.wanted != nullptr ? find_tree(ai.wanted->name) : nullptr;
    if (!had_own[i] || ai.wanted != nullptr) ai.wanted = own != nullptr ? own : pool.tree;
    ai.changes_tree = true;
    ai.footprint = pool.footprint;
  }
}

void AiSystem::take_pools() {
  steering_.solids().find_layers();
  for (const PoolDesc& desc : world_.manifest().pools) {
    const PoolId pool(desc.name);
    pools_.resize(std::max<std::size_t>(pools_.size(), world_.pool_number(pool) + 1));
    PoolAiStates& pool_states = pools_[world_.pool_number(pool)];
    pool_states.thinks = desc.kind == PoolKind::ai;
    if (!pool_states.thinks) continue;
    (void)world_.take_motion(pool, this);
    if (std::ranges::count(thinking_, pool) == 0) thinking_.push_back(pool);
    const auto given = std::ranges::find(pool_trees_, desc.name, &PoolTree::pool);
    pool_states.tree = given != pool_trees_.end() ? find_tree(given->tree) : nullptr;
    pool_states.footprint = footprint_of(desc);
    pool_states.footprint.solid = steering_.solids().is_solid(pool);
    if (pool_states.tree != nullptr && desc.size > pool_states.warm_blocks)
      blocks_of(*pool_states.tree).add(desc.size - std::exchange(pool_states.warm_blocks, desc.size));
    if (desc.size <= pool_states.warm) continue;
    const std::uint32_t more = desc.size - std::exchange(pool_states.warm, desc.size);
    states_.add(more);
    by_actor_.reserve(world_, desc);
  }
  constexpr std::size_t kMostReservedEnds = 16'384;
  std::size_t warm = 0;
  for (const PoolAiStates& pool_states : pools_) warm += pool_states.warm;
  ended_.reserve(std::min(warm, kMostReservedEnds));
  steering_.reserve(std::min(warm, kMostReservedEnds));
}

std::size_t AiSystem::bytes_for(const Manifest& next) const {
  std::size_t more = 0;
  for (const PoolDesc& desc : next.pools) {
    const std::uint32_t number = world_.pool_number(PoolId(desc.name));
    const std::uint32_t warm = number != 0 ? pools_[number].warm : 0;
    if (desc.kind == PoolKind::ai && desc.size > warm) more += desc.size - warm;
  }
  return more * (sizeof(AiState) + largest_block(trees_));
}

Footprint AiSystem::footprint_of(const PoolDesc& pool) const {
  constexpr float kShapelessSpacing = 0.8F;
  const auto given = std::ranges::find(pool_spacings_, pool.name, &PoolSpacing::pool);
  const float width = pool.shape.radius > 0 ? 2 * pool.shape.radius : kShapelessSpacing;
  return {.spacing = given != pool_spacings_.end() ? given->spacing : width,
          .lift = lift_of(pool.shape),
          .shape = pool.shape};
}

const Tree* AiSystem::find_tree(std::string_view name) const {
  const auto found = std::ranges::find(trees_, name, &Tree::name);
  return found != trees_.end() ? &*found : nullptr;
}

AiState* AiSystem::find_state(ActorId id) const {
  const std::optional<Actor> actor = world_.find(id);
  return actor ? state_of(*actor) : nullptr;
}

void AiSystem::on_activating(Actor actor) {
  const PoolAiStates& pool_states = pools_[actor.id().pool_number()];
  if (!pool_states.thinks) return;
  by_actor_[actor] = new (states_.take())
      AiState{.id = actor.id(), .actor = actor, .wanted = pool_states.tree, .footprint = pool_states.footprint};
}

void AiSystem::on_deactivating(Actor actor) {
  AiState* ai = state_of(actor);
  if (ai == nullptr) return;
  ended_.push_back(ai);
  world_.defer([this] { retire_next(); });
}

bool AiSystem::move_actor(Actor actor) {
  AiState* ai = actor.pushed() ? state_of(actor) : nullptr;
  return ai != nullptr && steering_.move_pushed(*ai);
}

void AiSystem::on_tick(World& /*world*/) {
  steering_.start_tick();
  // NOLINTNEXTLINE(modernize-loop-convert): a leaf may add pools.
  for (std::size_t i = 0, count = thinking_.size(); i < count; ++i) {
    for (const Actor actor : world_.actors(thinking_[i])) {
      if (AiState* ai = state_of(actor)) think(*ai);
    }
  }
}

void AiSystem::think(AiState& ai) {
  if (!std::exchange(ai.has_home, true)) ai.home = ai.actor.position();
  if (std::exchange(ai.changes_tree, false)) {
    const Tree* next = ai.wanted;
    drop_tree(ai);
    ai.tree = next;
    if (next != nullptr) std::ranges::copy(next->initial_memory, ai.block = blocks_of(*next).take());
  }
  ai.request = {};
  const bool alive = combat_.alive(ai.id);
  if (alive) steering_.keep_up_with_gates(ai);
  if (ai.tree != nullptr) {
    TreeExecutor executor(world_, ai);
    if (!alive) {
      executor.stop();
    } else if (!ai.paused) {
      executor.think();
    }
  }
  if (!ai.actor.active()) return;
  if (alive) {
    steering_.steer(ai, ai.tree != nullptr && !ai.paused);
  } else {
    Steering::halt(ai);
  }
}

void AiSystem::drop_tree(AiState& ai) {
  if (ai.tree == nullptr) return;
  TreeExecutor(world_, ai).stop();
  blocks_of(*ai.tree).give_back(ai.block);
  ai.tree = nullptr;
}

void AiSystem::retire_next() {
  if (ended_.empty()) return;
  AiState& ai = *ended_.front();
  ended_.pop_front();
  drop_tree(ai);
  ai.id = {};
  states_.give_back(&ai);
}

}  // namespace tidepool::detail
