// Stands between the server and the game's rules: it keeps the model, adds the workload, and can hold the game still.
#pragma once

#include "tools/soak/model/model.hpp"
#include "tools/soak/run/own_game.hpp"
#include "tools/soak/run/plan.hpp"

namespace tidepool::testing {

class SoakRules final : public Rules {
 public:
  /// `rules` may be null. The others must outlive it.
  SoakRules(std::unique_ptr<Rules> rules, const SoakOptions& options, const Plan& plan, const ServerSettings& settings,
            Findings& findings);

  [[nodiscard]] Schema schema() const override { return schema_; }
  [[nodiscard]] Leaves leaves() override { return rules_->leaves(); }
  Result<void> prepare_level(LevelConfig& level) override { return rules_->prepare_level(level); }
  void on_start(World& world) override;
  void on_match_start(World& world) override { rules_->on_match_start(world); }
  Result<void> admit(World& world, const JoinRequest& request) override { return rules_->admit(world, request); }
  void on_join(World& world, Player player) override;
  void on_enter(World& world, Player player) override { rules_->on_enter(world, player); }
  void on_leave(World& world, Player player, const Disconnect& why) override;
  void on_tick(World& world) override;
  void on_match_end(World& world) override;

  /// Call it after each of the server's ticks.
  void record_tick();
  /// From the next tick on.
  void hold_still() { holding_ = true; }

  /// From `on_start` on.
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::deque<SentEvent>& sent() const { return ledger_ ? ledger_->sent() : nothing_sent_; }
  /// Null without a workload.
  [[nodiscard]] const OwnGame* own() const { return own_ ? &*own_ : nullptr; }
  /// The number of the last order that came from a player who is present.
  [[nodiscard]] std::int64_t last_order(PlayerId player) const;

 private:
  struct Heard {
    Numbered order{};
    std::int64_t pulse = 0;
  };

  struct Mishaps {
    std::uint64_t clamped = 0, rejected = 0, refused = 0;
  };

  static Mishaps mishaps_of(const World& world);
  /// Counts those since `mishaps_`.
  void note_mishaps(const World& world);
  void check_order(const Player& player, const Numbered& order);
  void check_pulses(World& world);
  void complain(const Player& player, Violation violation);
  void hold(World& world);

  bool has_rules_;
  std::unique_ptr<Rules> rules_;
  const SoakOptions& options_;
  const Plan& plan_;
  const ServerSettings& settings_;
  Findings& findings_;
  Schema schema_;
  std::optional<OwnGame> own_;
  std::optional<Model> model_;
  std::optional<Workload> workload_;
  std::optional<Ledger> ledger_;
  std::deque<SentEvent> nothing_sent_;
  std::unordered_map<PlayerId, Heard> heard_;
  Mishaps mishaps_;
  bool holding_ = false;
  bool held_ = false;
};

}  // namespace tidepool::testing
