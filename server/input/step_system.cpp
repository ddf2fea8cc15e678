#include "server/input/step_system.hpp"

#include "server/world/modules.hpp"
#include "server/world/placement.hpp"
#include "server/world/players.hpp"
#include "server/world/spawning.hpp"
#include "server/world/world_state.hpp"

namespace tidepool::detail {

namespace {

/// A pawn's clock falls behind while the pawn waits for late commands. Past this, it is set again.
constexpr double kMaxClockLagSeconds = 0.5;

}  // namespace

const PawnSnapshot& snapshot_of(const Entity& pawn) { return world_of(pawn).system<StepSystem>().snapshot(pawn); }

StepSystem::StepSystem(SpatialIndex& index, const Schema& schema, StepHooks& hooks)
    : world_(index.world()), index_(index), hooks_(hooks), stepper_(world_.catalog(), schema, *this) {
  for (const StepDesc& step : world_.catalog().manifest().steps)
    hits_.push_back(step.hits.empty() ? LayerSet::all() : *index.api().layers(step.hits));
  released_.reserve(world_.settings().max_players);
}

void StepSystem::reserve(const Archetype& pawns) {
  last_.reserve(pawns, world_.catalog().desc(pawns).size);
  snapshot_.row.reserve(pawns.initial.size());
}

std::optional<RayHit> StepSystem::ray(ActorId pawn, std::size_t step, Vec3 from, Vec3 to) {
  const auto accept = [this, pawn](Actor target) {
    const Entity& entity = *Internals::entity(target);
    const Entity* part = &entity;
    while (part->id != pawn && part->parent != nullptr) part = part->parent;
    return part->id != pawn && hooks_.alive(entity);
  };
  const bool rewinds = world_.catalog().manifest().steps[step].compensate;
  const auto contact =
      index_.api().ray(from, to, {.layers = hits_[step], .accept = accept, .as_seen = rewinds ? sight_ : std::nullopt});
  if (!contact) return {};
  return RayHit{contact->actor ? contact->actor->id() : ActorId(), contact->distance, contact->point, contact->normal};
}

bool StepSystem::has_room(const Archetype& pool, std::uint32_t waiting) {
  return claim_room(world_.pool(pool), waiting);
}

void StepSystem::on_possessed(Entity& /*player*/, Entity* was, Entity* now) {
  if (!stepper_.moves()) return;
  if (was != nullptr) {
    // Its walk ends at once, and its jump or fall goes on.
    set_velocity(*was, {0, 0, was->velocity.z});
    was->pushed = false;
    was->driven = !snapshot(*was).state.grounded || was->velocity.z != 0;
    if (was->driven) released_.push_back({was->id});
  }
  if (now == nullptr) return;
  std::erase_if(released_, [now](const Released& released) { return released.id == now->id; });
  now->driven = true;
  now->pushed = flat(now->velocity) != Vec3{};
}

bool StepSystem::settle(Released& released) {
  Entity* pawn = world_.find_actor(released.id);
  if (pawn == nullptr) return false;
  // A velocity that the game has given it since is the game's.
  pawn->driven = pawn->parent == nullptr && (!pawn->pushed || pawn->velocity == Vec3{});
  if (!pawn->driven) {
    // The world has passed it over in this tick.
    if (pawn->parent == nullptr) drift(*pawn, world_.api().dt(), last_[*pawn].remainder);
    return false;
  }
  const Transform was = pawn->local;
  snapshot(*pawn);
  sight_.reset();
  stepper_.step(snapshot_, {}, true);
  snapshot_.state.rotation = was.rotation;
  store(*pawn);
  // A game's own function need not say when it has landed. One still step may be the top of a jump.
  released.still_steps = pawn->local.position == was.position ? released.still_steps + 1 : 0;
  pawn->driven = released.still_steps < 2 && (!snapshot_.state.grounded || pawn->velocity.z != 0);
  if (!pawn->driven) set_velocity(*pawn, {});
  return pawn->driven;
}

const PawnSnapshot& StepSystem::snapshot(const Entity& pawn) {
  const PawnSimState& last = last_.peek(pawn);
  const Transform place = world_transform(pawn);
  snapshot_.id = pawn.id;
  snapshot_.pool = &pawn.pool->archetype();
  const bool unmoved = last.position == place.position;
  snapshot_.state = {{place.position, place.rotation, pawn.velocity, last.grounded && unmoved},
                     unmoved ? last.remainder : Vec3{},
                     hooks_.speed_factor(pawn),
                     hooks_.alive(pawn),
                     pawn.driven && pawn.pushed,
                     last.tick,
                     last.counters};
  snapshot_.row.assign(pawn.words, pawn.words + snapshot_.pool->initial.size());
  return snapshot_;
}

void StepSystem::store(Entity& pawn) {
  const PawnSimState& state = snapshot_.state;
  if (snapshot_.row[kTeleportsWord] != pawn.words[kTeleportsWord]) note_teleport(pawn);
  for (std::uint32_t word = 0; word < snapshot_.row.size(); ++word) write_word(pawn, word, snapshot_.row[word]);
  last_[pawn] = state;
  if (!stepper_.moves()) return;
  // The way to a parent's frame and back is not exact, so a rider that was set to its own rotation would creep.
  if (pawn.parent == nullptr || state.rotation != Actor(pawn).rotation()) Actor(pawn).set_rotation(state.rotation);
  // One that rides something goes where that goes.
  if (pawn.parent == nullptr) {
    set_local_position(pawn, state.position);
    set_velocity(pawn, state.velocity);
  }
  pawn.pushed = false;
}

void StepSystem::launch(Entity& pawn, const Launch& launch, Word key) {
  ActorPool& pool = world_.pool(*launch.pool);
  if (launch.pool->projectile != nullptr) {
    hooks_.fire(pawn, launch, launch.compensate ? sight_ : std::nullopt, key);
  } else if (const auto made = world_.activate(
                 pool, {.transform = launch.transform, .velocity = launch.velocity, .owner = sight_->player})) {
    set_prediction_key(*made, key);
    if (pool.archetype().is_effect) hide_like(**made, pawn);
  }
}

void StepSystem::step(Entity& player, Entity& pawn) {
  const InputQueue& queue = player.player->inputs[stepper_.command()->number];
  const bool idle = queue.idle();
  if (!idle && queue.current_tick() != world_.tick()) return;
  const NumberedInput& command = queue.current();
  sight_ = sight_of(player, stepper_.command());
  snapshot(pawn);
  if (world_.tick() - snapshot_.state.tick > world_.to_ticks(kMaxClockLagSeconds)) snapshot_.state.tick = 0;
  const StepOutput& output = stepper_.step(snapshot_, command, idle);
  store(pawn);
  for (const RaisedEvent& event : output.events)
    world_.event_queue().raise(player, pawn, *event.kind, output.row(event));
  for (const Launch& one : output.launches) {
    if (pawn.active) launch(pawn, one, command.check && !idle ? prediction_key(command.number, one.ordinal) : 0);
  }
}

void StepSystem::run_steps() {
  if (stepper_.command() == nullptr) return;
  for (Released& released : released_) {
    if (!settle(released)) released.id = {};
  }
  std::erase_if(released_, [](const Released& released) { return !released.id; });
  for (const Player view : world_.api().players()) {
    Entity& player = *Internals::entity(view);
    if (Entity* pawn = world_.find_actor(ActorId(player.words[kPawnWord]))) step(player, *pawn);
  }
}

}  // namespace tidepool::detail
