#include "tools/soak/model/workload.hpp"

#include <algorithm>

#include "tidepool/levels.hpp"
#include "tidepool/mover_fields.hpp"
#include "tools/soak/model/random_pick.hpp"
#include "tools/soak/model/values.hpp"

namespace tidepool::testing {

void Workload::report(Violation violation) {
  if (!violation_) violation_ = std::move(violation);
}

const PoolDesc& Workload::any_pool() {
  for (;;) {
    const PoolDesc& pool = pick(world_.manifest().pools, random_);
    // Movers are left to run, so that pawns meet them.
    if (pool.name.starts_with(options_.prefix) && pool.name != kMoverPoolName) return pool;
  }
}

std::optional<Actor> Workload::any_actor() {
  if (actors_.empty()) return {};
  // Pick the newest half of the time, so that several things happen to one actor in one tick.
  const Actor kept = random_.chance(0.5) ? actors_.back() : pick(actors_, random_);
  const ActorId id = kept.id();
  const std::optional<Actor> actor = world_.find(id);
  if (actor ? actor->id() == id : !world_.deactivate(id) && !kept.active()) {
    if (!actor) std::erase_if(actors_, [id](const Actor& one) { return one.id() == id; });
    return actor;
  }
  report({.check = SoakCheck::references,
          .what = "the id or a view of a deactivated entity reaches another",
          .actor = to_text(id)});
  return {};
}

PlayerId Workload::any_player() {
  std::uint32_t skip = random_.below(static_cast<std::uint32_t>(world_.player_count()) + 1);
  for (const Player player : world_.players()) {
    if (skip-- == 0) return player.id();
  }
  return {};
}

Vec3 Workload::any_place() {
  const auto [low, high] = world_.manifest().bounds;
  return {random_.between(low.x, high.x), random_.between(low.y, high.y), random_.between(low.z, high.z)};
}

Vec3 Workload::any_offset(float reach) {
  return Vec3{random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)} * reach;
}

Quat Workload::any_rotation() {
  const float yaw = random_.between(-kPi, kPi);
  if (random_.chance(0.4)) return Quat::from_yaw(yaw);
  if (random_.chance(0.3))
    return Quat::from_euler(yaw, random_.chance(0.5) ? kPi / 2 : -kPi / 2, random_.between(-kPi, kPi));
  return Quat::from_axis_angle(any_offset(1), yaw);
}

void Workload::activate() {
  const PoolDesc& pool = any_pool();
  const ActivateOptions options{.transform = {any_place(), any_rotation()},
                                .velocity = random_.chance(0.3) ? any_offset(60) : Vec3{},
                                .owner = any_player()};
  const auto actor = world_.activate(PoolId(pool.name), options);
  if (!actor) return;
  actors_.push_back(*actor);
  check_fresh(*actor, pool, options);
}

void Workload::change_audience(const Actor& actor) {
  switch (random_.below(6)) {
    case 0:
      actor.set_owner(any_player());
      break;
    case 1:
      actor.set_visibility(random_.chance(0.4) ? Visibility::distance : static_cast<Visibility>(random_.below(6)));
      break;
    case 2:
      actor.set_team(static_cast<Team>(random_.below(3)));
      break;
    case 3:
      actor.show_to(any_player());
      break;
    case 4:
      actor.hide_from(any_player());
      break;
    default:
      actor.clear_exception(any_player());
  }
}

/// Sometimes picks a position outside the bounds, where only an attached actor may be.
void Workload::move_anywhere(const Actor& actor) {
  const Vec3 was = actor.position();
  const Vec3 place = any_place() * 1.05F;
  const bool taken = actor.set_position(place);
  const bool inside = clamp_to(place, world_.manifest().bounds) == place;
  if (actor.parent() || (taken == inside && actor.position() == (inside ? place : was))) return;
  report({.check = SoakCheck::bounds,
          .what = "a move to " + to_text(place) + (taken ? " was taken" : " was rejected"),
          .field = "its position",
          .server_value = to_text(actor.position()),
          .actor = to_text(desc_of(actor).name, actor.id())});
}

void Workload::change_placement(const Actor& actor) {
  switch (random_.below(8)) {
    case 0:
      move_anywhere(actor);
      break;
    case 1:
      actor.set_relative_transform(
          {actor.relative_transform().position, any_rotation(), Vec3{1, 1, 1} + any_offset(0.5F)});
      break;
    case 2:
      actor.set_velocity(random_.chance(0.7) ? any_offset(40) : Vec3{});
      break;
    case 3:
      if (const auto parent = world_.find(pick(actors_, random_).id())) {
        const std::vector<SocketDesc>& sockets = desc_of(*parent).sockets;
        AttachOptions options{.offset = {any_offset(3), any_rotation()},
                              .keep_world = random_.chance(0.3),
                              .with_parent = random_.chance(0.5) ? WithParent::sleep : WithParent::stay};
        if (!sockets.empty()) options.socket = pick(sockets, random_).name;
        (void)actor.attach(parent->id(), options);  // A cycle is refused, and that case is tested on purpose.
      }
      break;
    case 4:
      actor.detach();
      motions_.erase(actor.id());
      break;
    default:
      motions_[actor.id()] = {
          any_offset(random_.chance(0.5) ? 0.2F : 3),
          Quat::from_axis_angle(random_.chance(0.5) ? Vec3{0, 0, 1} : any_offset(1), random_.between(-0.2F, 0.2F)),
          random_.chance(0.3) ? 0.05F : 0};
  }
}

void Workload::change(const Actor& actor) {
  const std::uint32_t roll = random_.below(100);
  if (roll < 26) {
    write_field(actor);
  } else if (roll < 30) {
    change_contents(actor);
  } else if (roll < 58) {
    change_placement(actor);
  } else if (roll < 80) {
    change_audience(actor);
  } else if (roll < 85) {
    actor.set_lifespan(random_.between(-0.5F, 2));
  } else {
    actor.deactivate(random_.chance(0.5) ? Cause::released : game_cause(static_cast<std::uint8_t>(random_.below(3))));
  }
}

void Workload::change_player() {
  const std::optional<Player> player = world_.find(any_player());
  if (!player) return;
  const std::optional<Actor> actor = any_actor();
  const std::uint32_t roll = random_.below(5);
  const bool owns_players = options_.prefix.empty();
  if (roll == 4) {
    if (!player->spectate(any_player(), {.until_pawn = random_.chance(0.5)})) player->stop_spectating();
  } else if (roll == 0 && owns_players) {
    player->set_team(static_cast<Team>(random_.below(3)));
  } else if (roll == 1 || !actor) {
    player->view_from(any_place());
  } else if (roll == 2) {
    player->view_from(actor->id());
  } else {
    if (owns_players) player->possess(*actor);
    player->view_from_pawn();
  }
}

void Workload::disrupt() {
  if (!random_.chance(options_.disruption_rate)) return;
  if (options_.matches && random_.chance(0.25)) {
    Levels& levels = world_.levels();
    levels.reset_match();
    if (!levels.names().empty()) (void)levels.change(pick(levels.names(), random_));
  } else if (options_.rebuilds) {
    PoolDesc pool = any_pool();
    pool.max = pool.max_slots();
    pool.size = std::max(random_.below(std::min(*pool.max, 2 * pool.size + 20) + 1), 1U);
    if (const auto rebuilt = world_.rebuild_pools({&pool, 1}); !rebuilt)
      report({.check = SoakCheck::bounds, .what = "a rebuild failed: " + rebuilt.error().message, .actor = pool.name});
  }
}

void Workload::operate() {
  const std::uint32_t roll = random_.below(1000);
  if (roll < 250) {
    activate();
  } else if (roll < 280) {
    change_player();
  } else if (roll == 280) {
    disrupt();
  } else if (roll == 281) {
    (void)world_.clear(PoolId(any_pool().name));
  } else if (roll < 300) {
    write_other_field();
  } else if (const auto actor = any_actor()) {
    change(*actor);
  }
}

void Workload::step() {
  std::erase_if(motions_, [this](const auto& entry) { return !world_.find(entry.first); });
  for (auto& [id, motion] : motions_) {
    const Actor actor = *world_.find(id);
    const Transform at = actor.relative_transform();
    motion.step = rotate(motion.turn, motion.step);
    const Vec3 next = at.position + motion.step + any_offset(motion.shove);
    actor.set_relative_transform(
        {actor.parent() ? next : clamp_to(next, world_.manifest().bounds), motion.turn * at.rotation, at.scale});
  }
  for (std::uint32_t count = random_.below(2 * options_.operations_per_tick + 1); count > 0; --count) operate();
}

}  // namespace tidepool::testing
