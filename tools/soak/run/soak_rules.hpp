// Wraps the game's rules: it records the model, runs the workloads, and can hold the game still.
#pragma once

#include "tools/soak/model/model.hpp"
#include "tools/soak/run/seed_plan.hpp"
#include "tools/soak/run/soak_schema.hpp"

namespace tidepool::testing {

class SoakRules final : public Rules {
 public:
  /// `rules` may be null. The others must outlive it.
  SoakRules(std::unique_ptr<Rules> rules, const SoakOptions& options, const SeedPlan& plan,
            const ServerSettings& settings, Findings& findings);

  [[nodiscard]] Schema schema() const override { return schema_; }
  [[nodiscard]] Leaves leaves() override { return rules_->leaves(); }
  Result<void> prepare_level(LevelConfig& level) override { return rules_->prepare_level(level); }
  void on_start(World& world) override;
  void on_match_start(World& world) override { rules_->on_match_start(world); }
  Result<void> admit(World& world, const JoinRequest& request) override { return rules_->admit(world, request); }
  void on_join(World& world, Player player) override { rules_->on_join(world, player); }
  void on_enter(World& world, Player player) override { rules_->on_enter(world, player); }
  void on_leave(World& world, Player player, const Disconnect& why) override;
  void on_away(World& world, Player player) override { rules_->on_away(world, player); }
  void on_back(World& world, Player player) override { rules_->on_back(world, player); }
  void on_stop(World& world) override { rules_->on_stop(world); }
  void on_tick(World& world) override;
  void on_match_end(World& world) override;

  /// Call it after each of the server's ticks.
  void record_tick();
  /// Stops the game from changing, from the next tick on.
  void hold_still() { holding_ = true; }

  /// Valid once `on_start` has run.
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::deque<SentEvent>& sent() const {
    return list_workload_ ? list_workload_->sent() : nothing_sent_;
  }
  /// Null without a workload.
  [[nodiscard]] const SoakSchema* own() const { return own_ ? &*own_ : nullptr; }
  /// Returns the number of the last probe event from a player who is present.
  [[nodiscard]] std::int64_t last_probe_event(PlayerId player) const;

 private:
  struct LastProbes {
    Numbered probe_event{};
    std::int64_t probe_input = 0;
  };

  struct RuleErrors {
    std::uint64_t clamped = 0, rejected = 0, refused = 0;
  };

  static RuleErrors rule_errors_of(const World& world);
  /// Adds the errors since `rule_errors_` to the findings.
  void count_rule_errors(const World& world);
  void check_probe_event(const Player& player, const Numbered& probe_event);
  void check_probe_inputs(World& world);
  void report(const Player& player, Violation violation);
  void hold(World& world);

  bool has_rules_;
  std::unique_ptr<Rules> rules_;
  const SoakOptions& options_;
  const SeedPlan& plan_;
  const ServerSettings& settings_;
  Findings& findings_;
  Schema schema_;
  std::optional<SoakSchema> own_;
  std::optional<Model> model_;
  std::optional<Workload> workload_;
  std::optional<ListWorkload> list_workload_;
  std::deque<SentEvent> nothing_sent_;
  std::unordered_map<PlayerId, LastProbes> last_probes_;
  RuleErrors rule_errors_;
  bool holding_ = false;
  bool held_ = false;
};

}  // namespace tidepool::testing
