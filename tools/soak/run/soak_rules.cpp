#include "tools/soak/run/soak_rules.hpp"

namespace tidepool::testing {
namespace {

void stop_actor(World& world, const Actor& actor) {
  actor.set_velocity({});
  (void)world.ai().set_paused(actor.id(), true);  // It fails for what is not an AI.
  // A one-shot's lifespan cannot change, and a long one is not worth waiting for.
  if (!actor.set_lifespan(0) && actor.lifespan() - actor.age() > 1) actor.deactivate();
}

}  // namespace

SoakRules::RuleErrors SoakRules::rule_errors_of(const World& world) {
  RuleErrors now{world.stats().clamped_writes, world.stats().rejected_writes};
  for (const PoolDesc& pool : world.manifest().pools) now.refused += world.pool_stats(PoolId(pool.name))->refusals;
  return now;
}

void SoakRules::count_rule_errors(const World& world) {
  const RuleErrors before = std::exchange(rule_errors_, rule_errors_of(world));
  findings_.counts.clamped_writes += rule_errors_.clamped - before.clamped;
  findings_.counts.rejected_writes += rule_errors_.rejected - before.rejected;
  findings_.counts.refused_activations += rule_errors_.refused - before.refused;
}

SoakRules::SoakRules(std::unique_ptr<Rules> rules, const SoakOptions& options, const SeedPlan& plan,
                     const ServerSettings& settings, Findings& findings)
    : has_rules_(rules != nullptr),
      rules_(rules ? std::move(rules) : std::make_unique<Rules>()),
      options_(options),
      plan_(plan),
      settings_(settings),
      findings_(findings),
      schema_(rules_->schema()) {
  if (options.workload) own_.emplace(schema_);
}

void SoakRules::on_start(World& world) {
  model_.emplace(world, settings_, findings_);
  if (own_) {
    Workload::Options work = plan_.workload;
    // C++ rules may assume that nothing else changes their actors.
    if (has_rules_) work.prefix = kSoakPrefix;
    Random seeds(~*settings_.seed);
    workload_.emplace(world, seeds.next(), work);
    list_workload_.emplace(world, own_->list_workload, seeds.next());
    world
        .on_event(own_->probe_event,
                  [this](Player player, const Numbered& probe_event) { check_probe_event(player, probe_event); })
        .keep();
  }
  rules_->on_start(world);
}

void SoakRules::on_leave(World& world, Player player, const Disconnect& why) {
  rules_->on_leave(world, player, why);
  model_->record_leaving(player);
  last_probes_.erase(player.id());
}

void SoakRules::on_match_end(World& world) {
  rules_->on_match_end(world);
  model_->record_match_end();
}

void SoakRules::report(const Player& player, Violation violation) {
  violation.actor = to_text("$players", ActorId(player.id().bits()));
  findings_.add(std::move(violation));
}

void SoakRules::check_probe_event(const Player& player, const Numbered& probe_event) {
  if (!player.present()) return;
  ++findings_.counts.client_events;
  const Numbered last = std::exchange(last_probes_[player.id()].probe_event, probe_event);
  if (probe_event.number == last.number + 1) return;
  report(player, {SoakCheck::events, "a client's reliable event was lost, or came twice", "its number",
                  std::to_string(last.number + 1), std::to_string(probe_event.number)});
}

void SoakRules::check_probe_inputs(World& world) {
  for (const auto [player, probe_input] : world.inputs(own_->probe_input)) {
    const std::int64_t last = std::exchange(last_probes_[player.id()].probe_input, probe_input.number);
    if (probe_input.number > last && probe_input.match == world.levels().match_number()) continue;
    report(player, {SoakCheck::inputs, "an input was given twice, out of order, or in another match", "its number",
                    "above " + std::to_string(last), std::to_string(probe_input.number)});
  }
}

std::int64_t SoakRules::last_probe_event(PlayerId player) const {
  const auto found = last_probes_.find(player);
  return found != last_probes_.end() ? found->second.probe_event.number : 0;
}

/// Timers keep running, so a pawn may still respawn. Each actor is stopped once, and may then fall to the ground.
void SoakRules::hold(World& world) {
  if (options_.hold_still) options_.hold_still(world);
  for (const std::string_view spawner : world.spawners().names()) (void)world.spawners().stop(spawner);
  for (const std::string_view mover : world.movers().names()) (void)world.movers().halt(mover);
  const bool first = !std::exchange(held_, true);
  for (const PoolDesc& pool : world.manifest().pools) {
    for (const Actor actor : world.actors(PoolId(pool.name))) {
      if (first || actor.age() < 1.5 * world.dt()) stop_actor(world, actor);
    }
  }
}

void SoakRules::on_tick(World& world) {
  if (own_) check_probe_inputs(world);
  if (holding_) {
    hold(world);
    return;
  }
  rules_->on_tick(world);
  count_rule_errors(world);
  if (!own_) return;
  workload_->step();
  list_workload_->step();
  rule_errors_ = rule_errors_of(world);
  if (workload_->violation()) findings_.add(*workload_->violation());
}

void SoakRules::record_tick() {
  model_->record_tick();
  if (list_workload_) list_workload_->forget_before(model_->horizon());
}

}  // namespace tidepool::testing
