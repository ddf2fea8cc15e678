#include "gameplay/combat/projectiles.hpp"

#include "common/base/text.hpp"
#include "common/sim/collision/wide.hpp"
#include "server/world/placement.hpp"
#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {
namespace {

constexpr Vec3 kProjectileAhead{1, 0, 0};

bool valid_fire_options(const FireOptions& options) {
  const float speed = options.speed.value_or(0);
  return is_finite(options.direction) && options.spread >= 0 && options.spread <= kPi && speed >= 0 &&
         speed <= kMaxCombatSpeed && options.damage.value_or(0) >= 0;
}

}  // namespace

Projectiles::Projectiles(SpatialIndex& index, const CombatConfig& config, HealthSystem& health_system,
                         CombatEvents& events)
    : world_(index.world()),
      index_(index),
      queries_(index.api()),
      level_(index.level()),
      health_system_(health_system),
      events_(events) {
  by_number_.resize(world_.catalog().pool_count());
  kinds_.reserve(config.projectiles.size());
  for (const ProjectileConfig& declared : config.projectiles) {
    ActorPool* pool = world_.find_pool(PoolId(declared.pool));
    kinds_.push_back({&declared, pool, declared.hits.empty() ? LayerSet::all() : *queries_.layers(declared.hits),
                      world_.find_pool(PoolId(declared.muzzle_effect)), world_.find_pool(PoolId(declared.hit_effect))});
    by_number_[pool->archetype().number] = &kinds_.back();
    states_.reserve(pool->archetype(), world_.catalog().desc(pool->archetype()).size);
    if (declared.blast_radius > 0) expired_.reserve(world_.catalog().desc(pool->archetype()).size);
  }
}

void Projectiles::launch(Entity& actor) {
  const Kind* kind = kind_of(actor.pool->archetype());
  if (kind == nullptr) return;
  if (actor.velocity == Vec3{}) {
    set_velocity(actor, rotate(actor.local.rotation, kProjectileAhead) * kind->config->speed);
  }
  states_[actor] = {.damage = kind->config->damage, .from = actor.local.position, .instigator_pending = true};
}

/// To the side only: most games that use the stock rules are played on a floor.
Vec3 Projectiles::apply_spread(Vec3 way, float spread) {
  return spread > 0 ? rotate(Quat::from_yaw(world_.random().between(-spread, spread)), way) : way;
}

Result<Actor> Projectiles::fire(Entity& shooter, ActorPool* pool, const FireOptions& options) {
  if (pool == nullptr) return Error{ErrorCode::unknown_pool, "the game has no such pool to fire from"};
  const Kind* kind = kind_of(pool->archetype());
  if (kind == nullptr) {
    return Error{ErrorCode::invalid_argument, "pool " + quote(world_.catalog().desc(pool->archetype()).name) +
                                                  " is not of projectiles: give it a projectile key"};
  }
  if (!valid_fire_options(options)) {
    return Error{ErrorCode::invalid_argument,
                 "a shot needs a finite direction, a spread from 0 to pi, a speed from 0 to " +
                     number(kMaxCombatSpeed) + " and a damage of at least 0"};
  }
  const auto socket = find_socket(shooter, options.socket);
  if (!socket) return socket.error();

  const Transform body = world_transform(shooter);
  const Transform muzzle = compose(body, world_.catalog().socket_offset(shooter.pool->archetype(), *socket));
  const Vec3 aim = options.direction != Vec3{} ? options.direction : rotate(muzzle.rotation, kProjectileAhead);
  const Quat heading = facing(apply_spread(aim, options.spread));
  const Vec3 velocity = rotate(heading, kProjectileAhead) * options.speed.value_or(kind->config->speed);
  return fire(shooter, {&pool->archetype(), {muzzle.position, heading}, velocity, body.position}, options);
}

Result<Actor> Projectiles::fire(Entity& shooter, const Launch& launch, const FireOptions& options, Word key) {
  const Kind* kind = kind_of(*launch.pool);
  const Instigator by{shooter.id, shooter.owner, shooter.team()};
  const bool from_muzzle = launch.origin != launch.transform.position;
  Transform start = launch.transform;
  start.position = level_.nearest_free(start.position);
  if (from_muzzle && level_.geometry() != nullptr) {
    // A muzzle that pokes through a wall fires from this side of it.
    if (const auto wall = level_.sweep(launch.origin, start.position, kind->config->radius))
      start.position = wall->position;
  }
  const auto shot = world_.activate(
      *kind->pool, {.transform = start, .velocity = launch.velocity, .owner = by.player, .team = by.team});
  if (!shot) return shot.error();

  Entity& entity = **shot;
  const Actor projectile(entity);
  // `launch` has replaced a velocity of zero with the pool's speed, so set it again.
  set_velocity(entity, launch.velocity);
  states_[entity] = {by, options.damage.value_or(kind->config->damage), entity.local.position,
                     from_muzzle ? std::optional(launch.origin) : std::nullopt};
  if (options.as_seen) {
    states_[entity].lag = index_.lag_of(*options.as_seen);
    states_[entity].viewer = options.as_seen->player;
  }
  events_.push(CombatEvents::Shot{Actor(shooter), projectile});
  set_prediction_key(&entity, key);
  set_prediction_key(play_effect(kind->muzzle_effect, shooter, entity.local.position, start.rotation, by.player), key);
  return projectile;
}

void Projectiles::tick() {
  const float dt = world_.api().dt();
  for (const Kind& kind : kinds_) {
    for (const Actor projectile : kind.pool->range<Actor>()) {
      Entity& entity = *Internals::entity(projectile);
      if (entity.born < world_.tick() && entity.parent == nullptr) step(kind, entity, dt);
    }
  }
}

bool Projectiles::can_hit(const Entity& projectile, const Entity& target) const {
  const Instigator& by = states_.peek(projectile).by;
  for (const Entity* part = &target; part != nullptr; part = part->parent) {
    if (part->id == by.actor || part == &projectile) return false;
  }
  return health_system_.alive(target) && !health_system_.spares(by, target);
}

bool Projectiles::sheltered(const Entity& target, Vec3 blast, const std::optional<Sight>& sight) const {
  const Vec3 middle = index_.centre_of(target, sight);
  if (!level_.separates(blast, middle)) return false;
  const auto [radius, height] = world_.catalog().desc(target.pool->archetype()).shape;
  const Vec3 top = middle + Vec3{0, 0, 0.9F * std::max(height / 2, radius)};
  return level_.separates(blast, top);
}

Projectiles::ProjectileState& Projectiles::settle_instigator(const Entity& projectile) {
  ProjectileState& state = states_[projectile];
  if (std::exchange(state.instigator_pending, false)) {
    const Entity* owner = world_.find_player(projectile.owner);
    state.by = {owner != nullptr ? ActorId(owner->words[kPawnWord]) : ActorId(), projectile.owner, projectile.team()};
  }
  return state;
}

QueryFilter Projectiles::filter_for(const Kind& kind, const Entity& projectile) const {
  const ProjectileState& state = states_.peek(projectile);
  return {.layers = kind.hits,
          .accept = [this, &projectile](Actor target) { return can_hit(projectile, *Internals::entity(target)); },
          .as_seen = Sight{state.viewer, static_cast<double>(world_.tick()) - state.lag}};
}

void Projectiles::step(const Kind& kind, Entity& projectile, float dt) {
  ProjectileState& state = settle_instigator(projectile);
  const Vec3 here = projectile.local.position;
  const Vec3 stride = projectile.velocity * dt;
  // The bounds may have cut its step short. But if the game has moved it, it did not fly all the way from there.
  const Vec3 aimed = state.from + stride, held = level_.nearest_free(aimed);
  const bool undisturbed = length(held - here) <= clearance_at(state.from) + clearance_at(here);
  const Vec3 from = undisturbed ? state.from : here - stride, to = undisturbed && held != aimed ? aimed : here;
  const std::optional<Vec3> shooter_centre = std::exchange(state.shooter_centre, std::nullopt);
  state.from = here;

  const QueryFilter filter = filter_for(kind, projectile);
  std::optional<Contact> contact;
  if (shooter_centre && undisturbed) contact = queries_.sweep(*shooter_centre, from, kind.config->radius, filter);
  if (!contact) contact = sweep_for_a_tick(index_, from, to, kind.config->radius, filter);
  if (contact) {
    resolve_contact(kind, projectile, *contact);
  } else if (kind.config->gravity != 0) {
    set_velocity(projectile, projectile.velocity - Vec3{0, 0, kind.config->gravity * dt});
    set_local_rotation(projectile, facing(projectile.velocity));
  }
}

void Projectiles::resolve_contact(const Kind& kind, Entity& projectile, const Contact& contact) {
  const ProjectileState state = states_[projectile];
  // Deactivate it first, so that no hook can end it with another cause and it cannot hit twice.
  set_local_position(projectile, contact.position);
  world_.deactivate(projectile, contact.actor ? Cause::hit : Cause::blocked);
  play_effect(kind.hit_effect, projectile, level_.nearest_free(contact.point), facing(contact.normal), state.by.player);

  Entity* struck = contact.actor ? Internals::entity(*contact.actor) : nullptr;
  const int taken = struck != nullptr ? health_system_.damage(*struck, state.damage, {state.by, projectile.id}) : 0;
  if (kind.config->blast_radius > 0) blast(kind, projectile, struck);
  events_.push(Hit{Actor(projectile), state.by, contact, taken});
}

void Projectiles::blast(const Kind& kind, const Entity& projectile, const Entity* struck) {
  const ProjectileState state = states_.peek(projectile);
  const QueryFilter filter = filter_for(kind, projectile);
  const Vec3 centre = world_transform(projectile).position;
  queries_.overlap(centre, kind.config->blast_radius, filter, [&](Actor near) {
    Entity& entity = *Internals::entity(near);
    if (&entity != struck && !sheltered(entity, centre, filter.as_seen))
      health_system_.damage(entity, state.damage, {state.by, projectile.id});
  });
}

void Projectiles::on_deactivated(Entity& actor) {
  const Kind* kind = actor.cause == Cause::expired ? kind_of(actor.pool->archetype()) : nullptr;
  if (kind != nullptr && kind->config->blast_radius > 0) expired_.push_back({&actor, actor.id});
}

bool Projectiles::explode_expired() {
  const bool any = !expired_.empty();
  while (!expired_.empty()) {
    const auto [projectile, id] = expired_.front();
    expired_.pop_front();
    if (projectile->id != id) continue;
    const Kind& kind = *kind_of(projectile->pool->archetype());
    const PlayerId shooter = settle_instigator(*projectile).by.player;
    play_effect(kind.hit_effect, *projectile, level_.nearest_free(world_transform(*projectile).position),
                facing({0, 0, 1}), shooter);
    blast(kind, *projectile, nullptr);
  }
  return any;
}

}  // namespace tidepool::detail
