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

SoakRules::Mishaps SoakRules::mishaps_of(const World& world) {
  Mishaps now{world.stats().clamped_writes, world.stats().rejected_writes};
  for (const PoolDesc& pool : world.manifest().pools) now.refused += world.pool_stats(PoolId(pool.name))->refusals;
  return now;
}

void SoakRules::note_mishaps(const World& world) {
  const Mishaps before = std::exchange(mishaps_, mishaps_of(world));
  findings_.counts.clamped_writes += mishaps_.clamped - before.clamped;
  findings_.counts.rejected_writes += mishaps_.rejected - before.rejected;
  findings_.counts.refused_activations += mishaps_.refused - before.refused;
}

SoakRules::SoakRules(std::unique_ptr<Rules> rules, const SoakOptions& options, const Plan& plan,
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
    // C++ rules may count on being alone with their actors.
    if (has_rules_) work.prefix = kOwnPrefix;
    Random seeds(~*settings_.seed);
    workload_.emplace(world, seeds.next(), work);
    ledger_.emplace(world, own_->ledger, seeds.next());
    world.on_event(own_->order, [this](Player player, const Numbered& order) { check_order(player, order); }).keep();
  }
  rules_->on_start(world);
}

void SoakRules::on_join(World& world, Player player) { rules_->on_join(world, player); }

void SoakRules::on_leave(World& world, Player player, const Disconnect& why) {
  rules_->on_leave(world, player, why);
  model_->record_leaving(player);
  heard_.erase(player.id());
}

void SoakRules::on_match_end(World& world) {
  rules_->on_match_end(world);
  model_->record_match_end();
}

void SoakRules::complain(const Player& player, Violation violation) {
  violation.actor = to_text("$players", ActorId(player.id().bits()));
  findings_.add(std::move(violation));
}

void SoakRules::check_order(const Player& player, const Numbered& order) {
  if (!player.present()) return;
  ++findings_.counts.client_events;
  const Numbered last = std::exchange(heard_[player.id()].order, order);
  if (order.number == last.number + 1) return;
  complain(player, {SoakCheck::events, "a client's reliable event was lost, or came twice", "its number",
                    std::to_string(last.number + 1), std::to_string(order.number)});
}

void SoakRules::check_pulses(World& world) {
  for (const auto [player, pulse] : world.inputs(own_->pulse)) {
    const std::int64_t last = std::exchange(heard_[player.id()].pulse, pulse.number);
    if (pulse.number > last && pulse.match == world.levels().match_number()) continue;
    complain(player, {SoakCheck::inputs, "an input was given twice, out of order, or in another match", "its number",
                      "above " + std::to_string(last), std::to_string(pulse.number)});
  }
}

std::int64_t SoakRules::last_order(PlayerId player) const {
  const auto found = heard_.find(player);
  return found != heard_.end() ? found->second.order.number : 0;
}

/// Timers run on, so a pawn may yet respawn. Each life is stopped once, and may then fall to the ground.
void SoakRules::hold(World& world) {
  if (options_.hold_still) options_.hold_still(world);
  for (const std::string_view spawner : world.spawners().names()) (void)world.spawners().stop(spawner);
  const bool first = !std::exchange(held_, true);
  for (const PoolDesc& pool : world.manifest().pools) {
    for (const Actor actor : world.actors(PoolId(pool.name))) {
      if (first || actor.age() < 1.5 * world.dt()) stop_actor(world, actor);
    }
  }
}

void SoakRules::on_tick(World& world) {
  if (own_) check_pulses(world);
  if (holding_) {
    hold(world);
    return;
  }
  rules_->on_tick(world);
  note_mishaps(world);
  if (!own_) return;
  workload_->step();
  ledger_->step();
  mishaps_ = mishaps_of(world);
  if (workload_->violation()) findings_.add(*workload_->violation());
}

void SoakRules::record_tick() {
  model_->record_tick();
  if (ledger_) ledger_->forget_before(model_->horizon());
}

}  // namespace tidepool::testing
