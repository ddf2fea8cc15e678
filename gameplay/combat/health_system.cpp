#include "gameplay/combat/health_system.hpp"

#include "gameplay/combat/counters.hpp"
#include "server/world/placement.hpp"
#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

HealthSystem::HealthSystem(WorldState& world, WorldSystem& watcher, const CombatConfig& config, CombatEvents& events)
    : world_(world), watcher_(watcher), config_(config), events_(events) {
  if (config.score) score_ = find_counter(world.players().archetype(), config.score->field);
  if (config.death) death_effect_ = world.find_pool(PoolId(config.death->effect));
  refresh_pools();
}

void HealthSystem::refresh_pools() {
  const Catalog& catalog = world_.catalog();
  pools_.assign(catalog.pool_count(), {});
  if (!config_.damage) return;
  for (const PoolDesc& desc : catalog.manifest().pools) {
    const Archetype& archetype = *catalog.find_actor_pool(PoolId(desc.name));
    PoolHealth& pool = pools_[archetype.number];
    pool.health = find_counter(archetype, config_.damage->health);
    if (pool.health != nullptr) states_.reserve(archetype, desc.size);
    if (pool.health != nullptr && config_.death) {
      world_.pool(archetype).hooks().watcher = &watcher_;
      world_.pool(archetype).hooks().watched_word = pool.health->offset;
      zeroed_.reserve(desc.size);
    }
    if (!config_.score) continue;
    const auto own = config_.score->pools.find(desc.name);
    pool.points = own != config_.score->pools.end() ? own->second : config_.score->kill;
  }
}

void HealthSystem::tick() {
  for (; !corpses_.empty() && corpses_.front().until <= world_.tick(); corpses_.pop_front()) {
    if (Entity* corpse = world_.find_actor(corpses_.front().id)) world_.deactivate(*corpse, Cause::killed);
  }
}

void HealthSystem::on_health(const Entity& actor) {
  if (!alive(actor) && !std::exchange(states_[actor].zeroed, true)) zeroed_.push_back(actor.id);
}

bool HealthSystem::kill_zeroed() {
  bool any = false;
  for (const ActorId id : zeroed_) {
    Entity* actor = world_.find_actor(id);
    if (actor == nullptr) continue;
    if (!alive(*actor)) any |= kill(*actor, {});
    states_[*actor].zeroed = false;
  }
  zeroed_.clear();
  return any;
}

void HealthSystem::end_match() { corpses_.clear(); }

void HealthSystem::clear_scores() {
  if (score_ == nullptr) return;
  for (const Player player : world_.api().players()) {
    write_word(*Internals::entity(player), score_->offset, score_->archetype->initial[score_->offset]);
  }
}

bool HealthSystem::alive(const Entity& actor) const {
  const Column* health = health_column(actor);
  return actor.active && !states_.peek(actor).dead && (health == nullptr || read_counter(actor.words, *health) > 0);
}

bool HealthSystem::spares(const Instigator& by, const Entity& actor) const {
  const bool friendly_fire = config_.damage && config_.damage->friendly_fire;
  return !friendly_fire && by.actor != actor.id && are_friends(by, actor);
}

PoolId HealthSystem::pool_of(ActorId id) const {
  const Catalog& catalog = world_.catalog();
  const bool known = id.pool_number() < catalog.pool_count() && catalog.pool(id.pool_number()).is_actor();
  return known ? catalog.pool(id.pool_number()).id : PoolId();
}

int HealthSystem::damage(Entity& actor, int amount, const DamageOptions& options) {
  const Column* health = health_column(actor);
  if (health == nullptr || amount <= 0 || !alive(actor) || spares(options.by, actor)) return 0;
  if (world_.tick() < states_.peek(actor).protected_until) return 0;
  const Damage asked{Actor(actor), amount, options.by, options.with, pool_of(options.with)};
  Damage adjusted = asked;
  if (!adjusting_) {
    const ScopedValue adjusting(adjusting_, true);
    adjusters_.call(0, &adjusted);
    // A hook may have killed or deactivated the victim.
    if (adjusted.amount <= 0 || !alive(actor)) return 0;
  }
  const int had = read_counter(actor.words, *health);
  Damage dealt = asked;
  dealt.amount = static_cast<int>(-add_to_counter(actor, *health, -std::min(adjusted.amount, had)));
  dealt.fatal = dealt.amount == had;
  events_.push(dealt);
  if (dealt.fatal) kill(actor, options);
  return dealt.amount;
}

int HealthSystem::heal(Entity& actor, int amount) {
  const Column* health = health_column(actor);
  if (health == nullptr || amount <= 0 || states_.peek(actor).dead) return 0;
  return static_cast<int>(add_to_counter(actor, *health, amount));
}

bool HealthSystem::kill(Entity& actor, const DamageOptions& options) {
  if (!config_.death || std::exchange(states_[actor].dead, true)) return false;
  if (const Column* health = health_column(actor)) write_column(actor, *health, std::int64_t{0});
  const Entity* owner = world_.find_player(actor.owner);
  const bool is_pawn = owner != nullptr && owner->words[kPawnWord] == actor.id.bits();
  events_.push(Death{Actor(actor), is_pawn ? actor.owner : PlayerId(), options.by, pool_of(options.with),
                     award(actor, options.by)});

  const Transform place = world_transform(actor);
  if (config_.death->delay > 0) {
    set_velocity(actor, {});
    corpses_.push_back({actor.id, world_.tick() + world_.to_ticks(config_.death->delay)});
  } else {
    world_.deactivate(actor, Cause::killed);
  }
  play_effect(death_effect_, actor, place.position, place.rotation, actor.owner);
  return true;
}

int HealthSystem::award(const Entity& victim, const Instigator& by) {
  Entity* killer = world_.find_player(by.player);
  if (score_ == nullptr || killer == nullptr) return 0;
  const int points = are_friends(by, victim) ? config_.score->friendly_kill : pools_[victim.id.pool_number()].points;
  return static_cast<int>(add_to_counter(*killer, *score_, points));
}

void HealthSystem::protect(const Entity& actor, double seconds) {
  states_[actor].protected_until = seconds > 0 ? world_.tick() + world_.to_ticks(seconds) : 0;
}

Subscription HealthSystem::add_adjuster(std::function<void(Damage&)> callback) {
  if (!callback) return {};
  return adjusters_.add(0, [adjust = std::move(callback)](Damage* adjusted) { adjust(*adjusted); });
}

}  // namespace tidepool::detail
