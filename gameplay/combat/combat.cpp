#include "tidepool/combat.hpp"

#include "gameplay/combat/counters.hpp"
#include "gameplay/combat/health_system.hpp"
#include "gameplay/combat/pawns.hpp"
#include "gameplay/combat/projectiles.hpp"
#include "server/input/step_system.hpp"
#include "server/world/modules.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace detail {

/// Owns projectiles, health and stock pawns, and runs them in order in each tick.
class CombatSystem : public WorldSystem, public StepHooks {
 public:
  CombatSystem(SpatialIndex& index, CombatConfig declared)
      : world(index.world()),
        config(std::move(declared)),
        health_system(world, *this, config, events),
        projectiles(index, config, health_system, events),
        pawns(index, config, health_system, events) {}

  /// Calls the game's hooks, and lets what they and the game have done take effect, until nothing is left.
  void deliver() {
    for (bool more = true; more;) {
      events.deliver(world);
      more = projectiles.explode_expired() || health_system.kill_zeroed();
    }
  }

  void before_steps() override {
    projectiles.tick();
    health_system.tick();
    pawns.tick();
    // So that a pawn is as the hooks want it before its first step or shot.
    deliver();
  }
  void before_rules() override { deliver(); }
  void after_rules() override { deliver(); }
  void after_timers() override { deliver(); }
  void last_call() override {
    deliver();
    events.finish_tick();
  }

  void on_entered(Entity& player) override { pawns.on_entered(player); }
  void on_match_end() override {
    events.clear();
    health_system.end_match();
    pawns.end_match();
  }
  void clear_results() override { health_system.clear_scores(); }

  void on_activated(Entity& actor) override { projectiles.launch(actor); }
  void on_deactivated(Entity& actor) override { projectiles.on_deactivated(actor); }
  void on_watched_word(Entity& actor) override { health_system.on_health(actor); }
  void on_possessed(Entity& player, Entity* /*was*/, Entity* now) override {
    pawns.on_possessed(player, now != nullptr);
  }
  void on_pools_rebuilt() override { health_system.refresh_pools(); }

  [[nodiscard]] bool alive(const Entity& actor) const override { return health_system.alive(actor); }
  [[nodiscard]] float speed_factor(const Entity& actor) const override { return health_system.speed_factor(actor); }
  void fire(Entity& pawn, const Launch& launch, const std::optional<Sight>& as_seen, Word key) override {
    (void)projectiles.fire(pawn, launch, {.as_seen = as_seen}, key);
  }

  WorldState& world;
  const CombatConfig config;
  CombatEvents events;
  HealthSystem health_system;
  Projectiles projectiles;
  StockPawns pawns;
  Combat api{*this};
};

void install_combat(WorldState& world, const GameConfig& game, const Schema& schema) {
  auto& index = world.systems().install<SpatialIndex>("queries", Phase::before_steps, world);
  auto& combat = world.systems().install<CombatSystem>("combat", Phase::before_steps, index, game.combat);
  auto& steps = world.systems().install<StepSystem>("steps", Phase::before_rules, index, schema, combat);
  if (game.combat.pawns) steps.reserve(*world.catalog().find_actor_pool(PoolId(game.combat.pawns->pool)));
}

}  // namespace detail

using detail::CombatEvents;
using detail::Entity;

Combat& World::combat() { return state_.system<detail::CombatSystem>().api; }

Result<Actor> Combat::fire(ActorId shooter, PoolId projectile, const FireOptions& options) {
  Entity* entity = system_.world.find_actor(shooter);
  if (entity == nullptr) return Error{ErrorCode::stale_id, "the shooter is no longer active"};
  return system_.projectiles.fire(*entity, system_.world.find_pool(projectile), options);
}

bool Combat::is_projectile(PoolId pool) const { return system_.projectiles.has(system_.world.find_pool(pool)); }

std::optional<int> Combat::health(ActorId actor) const {
  const Entity* entity = system_.world.find_actor(actor);
  const detail::Column* column = entity != nullptr ? system_.health_system.health_column(*entity) : nullptr;
  return column != nullptr ? std::optional(read_counter(entity->words, *column)) : std::nullopt;
}

std::optional<int> Combat::initial_health(ActorId actor) const {
  if (!health(actor)) return {};
  const detail::Column& column = *system_.health_system.health_column(*system_.world.find_actor(actor));
  return read_counter(column.archetype->initial.data(), column);
}

bool Combat::alive(ActorId actor) const {
  const Entity* entity = system_.world.find_actor(actor);
  return entity != nullptr && system_.health_system.alive(*entity);
}

bool Combat::hostile(ActorId one, ActorId other) const {
  const Entity* first = system_.world.find_actor(one);
  const Entity* second = system_.world.find_actor(other);
  return first != nullptr && second != nullptr && first != second &&
         !are_friends({one, first->owner, first->team()}, *second);
}

int Combat::damage(ActorId victim, int amount, const DamageOptions& options) {
  Entity* entity = system_.world.find_actor(victim);
  return entity != nullptr ? system_.health_system.damage(*entity, amount, options) : 0;
}

int Combat::heal(ActorId actor, int amount) {
  Entity* entity = system_.world.find_actor(actor);
  return entity != nullptr ? system_.health_system.heal(*entity, amount) : 0;
}

bool Combat::kill(ActorId victim, const DamageOptions& options) {
  Entity* entity = system_.world.find_actor(victim);
  return entity != nullptr && system_.health_system.kill(*entity, options);
}

void Combat::protect(ActorId actor, double seconds) {
  if (const Entity* entity = system_.world.find_actor(actor)) system_.health_system.protect(*entity, seconds);
}

float Combat::speed_factor(ActorId actor) const {
  const Entity* entity = system_.world.find_actor(actor);
  return entity != nullptr ? system_.health_system.speed_factor(*entity) : 1;
}

bool Combat::set_speed_factor(ActorId actor, float factor) {
  const Entity* entity = system_.world.find_actor(actor);
  if (entity == nullptr) return false;
  const bool fits = factor >= 0 && factor <= kMaxSpeedFactor;
  if (fits) {
    system_.health_system.set_speed_factor(*entity, factor);
  } else {
    system_.world.reject(entity->pool->archetype(), "the speed factor", detail::float_text(factor),
                         "a value from 0 to " + detail::float_text(kMaxSpeedFactor));
  }
  return fits;
}

Result<Actor> Combat::spawn_pawn(PlayerId player) {
  Entity* entity = system_.world.find_player(player);
  if (entity == nullptr) return Error{ErrorCode::stale_id, "that player has left"};
  return system_.pawns.spawn(*entity);
}

void Combat::set_spectating(PlayerId player, bool spectating) {
  if (const Entity* entity = system_.world.find_player(player)) system_.pawns.set_spectating(*entity, spectating);
}

Subscription Combat::adjust_damage(std::function<void(Damage&)> callback) {
  return system_.health_system.add_adjuster(std::move(callback));
}

Subscription Combat::on_fire(std::function<void(Actor, Actor)> callback) {
  if (!callback) return {};
  return system_.events.listen<CombatEvents::Shot>(
      [call = std::move(callback)](const CombatEvents::Shot& shot) { call(shot.shooter, shot.projectile); });
}

Subscription Combat::on_hit(std::function<void(const Hit&)> callback) {
  return system_.events.listen<Hit>(std::move(callback));
}

Subscription Combat::on_damage(std::function<void(const Damage&)> callback) {
  return system_.events.listen<Damage>(std::move(callback));
}

Subscription Combat::on_death(std::function<void(const Death&)> callback) {
  return system_.events.listen<Death>(std::move(callback));
}

Subscription Combat::on_pawn_spawn(std::function<void(Player, Actor)> callback) {
  if (!callback) return {};
  return system_.events.listen<CombatEvents::PawnSpawn>(
      [call = std::move(callback)](const CombatEvents::PawnSpawn& spawn) { call(spawn.player, spawn.pawn); });
}

}  // namespace tidepool
