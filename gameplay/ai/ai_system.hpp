// Gives each life of an AI pool a mind, and has each think once a tick.
#pragma once

#include "gameplay/ai/block_pool.hpp"
#include "gameplay/ai/steering.hpp"
#include "server/world/world_state.hpp"
#include "tidepool/ai.hpp"
#include "tidepool/ai_config.hpp"

namespace tidepool::detail {

/// The most that one AI's block takes, whichever of these trees it runs.
std::size_t largest_block(std::span<const Tree> trees);

class AiSystem : public System {
 public:
  AiSystem(WorldState& world, std::vector<Tree> trees, const AiConfig& config);
  static AiSystem& of(const WorldState& world) { return world.system<AiSystem>(SystemSlot::ai); }

  [[nodiscard]] Ai& front() { return front_; }
  [[nodiscard]] WorldState& world() const { return world_; }
  [[nodiscard]] Steering& steering() { return steering_; }
  [[nodiscard]] const std::vector<Tree>& trees() const { return trees_; }
  /// Each gives null if there is none.
  [[nodiscard]] const Tree* find_tree(std::string_view name) const;
  [[nodiscard]] AiState* find_mind(ActorId id) const;

  /// Between ticks. Every AI stops what it is doing. One that had its pool's tree gets its pool's new one, and so does
  /// one whose own tree has gone.
  void replace_trees(std::vector<Tree> trees, const AiConfig& config);

  void after_rules() override;
  void after_timers() override { retire_ended(); }
  void on_activated(Entity& actor) override;
  void on_deactivated(Entity& actor) override;
  bool move_pushed(Entity& actor) override;
  void on_match_end() override {
    retire_ended();
    steering_.end_match();
  }
  void on_pools_rebuilt() override { take_pools(); }
  [[nodiscard]] std::size_t bytes_to_warm(const Manifest& next) const override;

 private:
  struct PoolAiStates {
    bool thinks = false;
    const Tree* tree = nullptr;
    Physique build{};
    std::uint32_t warm = 0;
    std::uint32_t warm_blocks = 0;  ///< Of its tree.
    std::vector<AiState*> by_row{};
  };

  void take_trees(std::vector<Tree> trees, const AiConfig& config);
  void take_pools();
  [[nodiscard]] std::vector<AiState*> active_minds() const;
  [[nodiscard]] Physique physique_of(const PoolDesc& pool) const;
  [[nodiscard]] AiState* mind_of(const Entity& entity) const;
  [[nodiscard]] BlockPool& blocks_of(const Tree& tree) {
    return blocks_[static_cast<std::size_t>(&tree - trees_.data())];
  }
  void think(AiState& mind);
  /// Stops what is running, and leaves the mind with no tree.
  void drop_tree(AiState& mind);
  void retire_ended();

  WorldState& world_;
  Ai front_{*this};
  std::vector<Tree> trees_;
  std::vector<PoolTree> pool_trees_;
  std::vector<PoolSpacing> pool_spacings_;
  Steering steering_{world_};
  std::vector<BlockPool> blocks_;  ///< By tree.
  BlockPool minds_{sizeof(AiState)};
  std::vector<PoolAiStates> pools_;   ///< By number.
  std::vector<ActorPool*> thinking_;  ///< Every pool that is or was of AI.
  /// Their leaves are still to be stopped, which the middle of a deactivation is no place for.
  Ring<AiState*> ended_;
};

}  // namespace tidepool::detail
