#include "gameplay/combat/controls.hpp"

#include "server/world/placement.hpp"
#include "server/world/players.hpp"
#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

void describe_controls(const CombatConfig& config, ControlsDesc& controls) {
  if (!controls.custom) controls = {};
  controls.movement = config.movement;
  if (config.movement) controls.input = config.movement->input;
  if (!config.shooting || (!controls.input.empty() && controls.input != config.shooting->input)) return;
  const auto add = [](std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  controls.input = config.shooting->input;
  controls.shooting = config.shooting;
  controls.projectile = *std::ranges::find(config.projectiles, config.shooting->projectile, &ProjectileConfig::pool);
  if (config.damage) controls.health = config.damage->health;
  add(controls.fields, config.shooting->ammo);
  add(controls.pools, controls.projectile.pool);
  add(controls.pools, controls.projectile.muzzle_effect);
}

Controls::Controls(SpatialIndex& index, const CombatConfig& config, const Schema& schema, HealthSystem& health_system,
                   Projectiles& projectiles)
    : world_(index.world()),
      level_(index.level()),
      config_(config),
      health_system_(health_system),
      projectiles_(projectiles),
      stepper_(world_.catalog(), schema, this) {
  const Catalog& catalog = world_.catalog();
  if (config.shooting && !catalog.manifest().controls.shooting)
    trigger_ = catalog.find_input(input_pool(config.shooting->input));
  released_.reserve(world_.settings().max_players);
  if (!config.pawns) return;
  const Archetype& pawns = *catalog.find_actor_pool(PoolId(config.pawns->pool));
  left_.reserve(pawns, catalog.desc(pawns).size);
  snapshot_.row.reserve(pawns.initial.size());
}

void Controls::change_pawn(Entity* was, Entity* now) {
  if (!stepper_.moves()) return;
  if (was != nullptr) {
    // Its walk ends at once, and its jump or fall goes on.
    set_velocity(*was, {0, 0, was->velocity.z});
    was->pushed = false;
    was->driven = !snapshot(*was).facts.grounded || was->velocity.z != 0;
    if (was->driven) released_.push_back({was->id});
  }
  if (now == nullptr) return;
  std::erase_if(released_, [now](const Released& released) { return released.id == now->id; });
  now->driven = true;
  now->pushed = flat(now->velocity) != Vec3{};
}

bool Controls::settle(Released& released) {
  Entity* pawn = world_.find_actor(released.id);
  if (pawn == nullptr) return false;
  // A velocity that the game has given it since is the game's.
  pawn->driven = pawn->parent == nullptr && (!pawn->pushed || pawn->velocity == Vec3{});
  if (!pawn->driven) {
    // The world has passed it over in this tick.
    if (pawn->parent == nullptr) drift(*pawn, world_.front().dt(), left_[*pawn].remainder);
    return false;
  }
  const Transform was = pawn->local;
  snapshot(*pawn);
  stepper_.step(snapshot_, {}, true, level_.geometry());
  snapshot_.facts.rotation = was.rotation;
  store(*pawn, true);
  // A game's own function need not say when it has landed. One still step may be the top of a jump.
  released.still_steps = pawn->local.position == was.position ? released.still_steps + 1 : 0;
  pawn->driven = released.still_steps < 2 && (!snapshot_.facts.grounded || pawn->velocity.z != 0);
  if (!pawn->driven) set_velocity(*pawn, {});
  return pawn->driven;
}

const PawnSnapshot& Controls::snapshot(const Entity& pawn) {
  const PawnFacts& left = left_.peek(pawn);
  const Transform place = world_transform(pawn);
  snapshot_.id = pawn.id;
  snapshot_.pool = &pawn.pool->archetype();
  const bool unmoved = left.position == place.position;
  snapshot_.facts = {{place.position, place.rotation, pawn.velocity, left.grounded && unmoved},
                     unmoved ? left.remainder : Vec3{},
                     health_system_.speed_factor(pawn),
                     health_system_.alive(pawn),
                     pawn.driven && pawn.pushed,
                     left.cooldown,
                     left.reload};
  snapshot_.row.assign(pawn.words, pawn.words + snapshot_.pool->initial.size());
  return snapshot_;
}

void Controls::store(Entity& pawn, bool moved) {
  const PawnFacts& facts = snapshot_.facts;
  if (snapshot_.row[kTeleportsWord] != pawn.words[kTeleportsWord]) note_teleport(pawn);
  for (std::uint32_t word = 0; word < snapshot_.row.size(); ++word) write_word(pawn, word, snapshot_.row[word]);
  PawnFacts& left = left_[pawn];
  left.cooldown = facts.cooldown;
  left.reload = facts.reload;
  if (!moved) return;
  // The way to a parent's frame and back is not exact, so a rider that was set to its own rotation would creep.
  if (pawn.parent == nullptr || facts.rotation != Actor(pawn).rotation()) Actor(pawn).set_rotation(facts.rotation);
  // One that rides something goes where that goes.
  if (pawn.parent == nullptr) {
    set_local_position(pawn, facts.position);
    set_velocity(pawn, facts.velocity);
  }
  left = facts;
  pawn.pushed = false;
}

void Controls::launch(Entity& player, Entity& pawn, const Launch& launch, const Archetype& input, Word key) {
  ActorPool& pool = world_.pool(*launch.pool);
  const bool room = claim_room(pool);
  if (!launch.stock) {
    const ActivateOptions options{.transform = launch.transform, .velocity = launch.velocity, .owner = player.owner};
    if (!room) return;
    const auto made = world_.activate(pool, options);
    if (!made) return;
    set_prediction_key(*made, key);
    if (pool.archetype().is_effect) hide_like(**made, pawn);
    return;
  }
  const ShootingRule& rule = *config_.shooting;
  FireOptions options{.direction = rotate(launch.transform.rotation, {1, 0, 0})};
  // The rules may have given the player a pawn from another pool.
  if (number_of(world_.catalog().desc(pawn.pool->archetype()).sockets, rule.socket) != 0) options.socket = rule.socket;
  if (rule.compensate) options.as_seen = sight_of(player, &input);
  if ((room && projectiles_.fire(pawn, &pool, options, key)) || !pawn.active) return;
  snapshot(pawn);
  refund_shot(rule, snapshot_);
  store(pawn, false);
}

void Controls::step(Entity& player, Entity& pawn) {
  const InputQueue& queue = player.player->inputs[stepper_.input()->number];
  const bool idle = queue.idle();
  if (!idle && queue.current_tick() != world_.tick()) return;
  const NumberedInput& input = queue.current();
  snapshot(pawn);
  const std::span<const Launch> launches = stepper_.step(snapshot_, input, idle, level_.geometry());
  store(pawn, stepper_.moves());
  for (const Launch& one : launches) {
    const Word key = input.check && !idle ? prediction_key(input.number, one.ordinal) : 0;
    if (pawn.active) launch(player, pawn, one, *stepper_.input(), key);
  }
}

void Controls::shoot(Entity& player, Entity& pawn) {
  const InputQueue& queue = player.player->inputs[trigger_->number];
  const NumberedInput& input = queue.current();
  const bool fire = queue.current_tick() == world_.tick() &&
                    held<bool>(Message(*trigger_, input.words.data()).value(config_.shooting->fire));
  snapshot(pawn);
  const std::optional<Launch> shot = step_weapon(world_.catalog(), *config_.shooting, snapshot_, fire, input.number);
  store(pawn, false);
  if (shot) launch(player, pawn, *shot, *trigger_, 0);
}

void Controls::tick() {
  if (stepper_.input() == nullptr) return;
  for (Released& released : released_) {
    if (!settle(released)) released.id = {};
  }
  std::erase_if(released_, [](const Released& released) { return !released.id; });
  for (const Player view : world_.front().players()) {
    Entity& player = *Internals::entity(view);
    Entity* pawn = world_.find_actor(ActorId(player.words[kPawnWord]));
    if (pawn == nullptr) continue;
    step(player, *pawn);
    if (trigger_ != nullptr && pawn->active) shoot(player, *pawn);
  }
}

}  // namespace tidepool::detail
