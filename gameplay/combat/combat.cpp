#include "tidepool/combat.hpp"

#include "gameplay/combat/controls.hpp"
#include "gameplay/combat/counters.hpp"
#include "gameplay/combat/pawns.hpp"
#include "gameplay/combat/vitals.hpp"
#include "server/world/modules.hpp"
#include "server/world/world_state.hpp"

namespace tidepool {
namespace detail {

/// The parts, and their order in a tick.
class CombatSystem : public System {
 public:
  CombatSystem(SpatialIndex& index, CombatConfig declared, const Schema& schema)
      : world(index.world()),
        config(std::move(declared)),
        vitals(world, *this, config, news),
        projectiles(index, config, vitals, news),
        pawns(index, config, vitals, news),
        controls(index, config, schema, vitals, projectiles) {}

  /// Calls the game's hooks, and lets what they and the game have done take effect, until nothing is left.
  void deliver() {
    for (bool more = true; more;) {
      news.deliver(world);
      more = projectiles.explode_expired() || vitals.kill_emptied();
    }
  }

  void before_rules() override {
    projectiles.tick();
    vitals.tick();
    pawns.tick();
    // So that a pawn is as the hooks want it before its first step or shot.
    deliver();
    controls.tick();
    deliver();
  }
  void after_rules() override { deliver(); }
  void after_timers() override { deliver(); }
  void last_call() override {
    deliver();
    news.finish_tick();
  }

  void on_entered(Life& player) override { pawns.on_entered(player); }
  void on_match_end() override {
    news.forget();
    vitals.end_match();
    pawns.end_match();
  }
  void clear_results() override { vitals.clear_scores(); }

  void on_activated(Life& actor) override { projectiles.launch(actor); }
  void on_deactivated(Life& actor) override { projectiles.on_deactivated(actor); }
  void on_watched_word(Life& actor) override { vitals.on_health(actor); }
  void on_possessed(Life& player, Life* was, Life* now) override {
    controls.change_pawn(was, now);
    pawns.on_possessed(player, now != nullptr);
  }
  void on_pools_rebuilt() override { vitals.take_pools(); }

  WorldState& world;
  const CombatConfig config;
  CombatNews news;
  Vitals vitals;
  Projectiles projectiles;
  StockPawns pawns;
  Controls controls;
  Combat front{*this};
};

void install_combat(WorldState& world, const GameConfig& game, const Schema& schema) {
  world.install(SystemSlot::queries, std::make_unique<SpatialIndex>(world));
  world.install(SystemSlot::combat,
                std::make_unique<CombatSystem>(world.system<SpatialIndex>(SystemSlot::queries), game.combat, schema));
}

const PawnSnapshot& snapshot_of(const Life& pawn) {
  return world_of(pawn).system<CombatSystem>(SystemSlot::combat).controls.snapshot(pawn);
}

}  // namespace detail

using detail::CombatNews;
using detail::Life;

Combat& World::combat() { return state_.system<detail::CombatSystem>(detail::SystemSlot::combat).front; }

Result<Actor> Combat::fire(ActorId shooter, PoolId projectile, const FireOptions& options) {
  Life* life = system_.world.find_actor(shooter);
  if (life == nullptr) return Error{ErrorCode::stale_id, "that life of the shooter is over"};
  return system_.projectiles.fire(*life, system_.world.find_pool(projectile), options);
}

bool Combat::is_projectile(PoolId pool) const { return system_.projectiles.has(system_.world.find_pool(pool)); }

std::optional<int> Combat::health(ActorId actor) const {
  const Life* life = system_.world.find_actor(actor);
  const detail::Column* column = life != nullptr ? system_.vitals.health_column(*life) : nullptr;
  return column != nullptr ? std::optional(read_counter(life->words, *column)) : std::nullopt;
}

std::optional<int> Combat::initial_health(ActorId actor) const {
  if (!health(actor)) return {};
  const detail::Column& column = *system_.vitals.health_column(*system_.world.find_actor(actor));
  return read_counter(column.archetype->initial.data(), column);
}

bool Combat::alive(ActorId actor) const {
  const Life* life = system_.world.find_actor(actor);
  return life != nullptr && system_.vitals.alive(*life);
}

bool Combat::hostile(ActorId one, ActorId other) const {
  const Life* first = system_.world.find_actor(one);
  const Life* second = system_.world.find_actor(other);
  return first != nullptr && second != nullptr && first != second &&
         !are_friends({one, first->owner, first->team()}, *second);
}

int Combat::damage(ActorId victim, int amount, const DamageOptions& options) {
  Life* life = system_.world.find_actor(victim);
  return life != nullptr ? system_.vitals.damage(*life, amount, options) : 0;
}

int Combat::heal(ActorId actor, int amount) {
  Life* life = system_.world.find_actor(actor);
  return life != nullptr ? system_.vitals.heal(*life, amount) : 0;
}

bool Combat::kill(ActorId victim, const DamageOptions& options) {
  Life* life = system_.world.find_actor(victim);
  return life != nullptr && system_.vitals.kill(*life, options);
}

void Combat::protect(ActorId actor, double seconds) {
  if (const Life* life = system_.world.find_actor(actor)) system_.vitals.protect(*life, seconds);
}

float Combat::speed_factor(ActorId actor) const {
  const Life* life = system_.world.find_actor(actor);
  return life != nullptr ? system_.vitals.speed_factor(*life) : 1;
}

bool Combat::set_speed_factor(ActorId actor, float factor) {
  const Life* life = system_.world.find_actor(actor);
  if (life == nullptr) return false;
  const bool fits = factor >= 0 && factor <= kMaxSpeedFactor;
  if (fits) {
    system_.vitals.set_speed_factor(*life, factor);
  } else {
    system_.world.reject(life->pool->archetype(), "the speed factor", detail::float_text(factor),
                         "a value from 0 to " + detail::float_text(kMaxSpeedFactor));
  }
  return fits;
}

Result<Actor> Combat::spawn_pawn(PlayerId player) {
  Life* life = system_.world.find_player(player);
  if (life == nullptr) return Error{ErrorCode::stale_id, "that player has left"};
  return system_.pawns.spawn(*life);
}

void Combat::set_spectating(PlayerId player, bool spectating) {
  if (const Life* life = system_.world.find_player(player)) system_.pawns.set_spectating(*life, spectating);
}

Subscription Combat::adjust_damage(std::function<void(Damage&)> callback) {
  return system_.vitals.add_adjuster(std::move(callback));
}

Subscription Combat::on_fire(std::function<void(Actor, Actor)> callback) {
  if (!callback) return {};
  return system_.news.listen<CombatNews::Shot>(
      [call = std::move(callback)](const CombatNews::Shot& shot) { call(shot.shooter, shot.projectile); });
}

Subscription Combat::on_hit(std::function<void(const Hit&)> callback) {
  return system_.news.listen<Hit>(std::move(callback));
}

Subscription Combat::on_damage(std::function<void(const Damage&)> callback) {
  return system_.news.listen<Damage>(std::move(callback));
}

Subscription Combat::on_death(std::function<void(const Death&)> callback) {
  return system_.news.listen<Death>(std::move(callback));
}

Subscription Combat::on_pawn_spawn(std::function<void(Player, Actor)> callback) {
  if (!callback) return {};
  return system_.news.listen<CombatNews::PawnSpawn>(
      [call = std::move(callback)](const CombatNews::PawnSpawn& spawn) { call(spawn.player, spawn.pawn); });
}

}  // namespace tidepool
